//! How the machine that answered lays out its integers.

/// The pointer width and byte order of the process that asked the driver.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Layout {
    pub pointer_bytes: u8,
    pub big_endian: bool,
}

/// The C integer types that answers are made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Width {
    I32,
    U32,
    U64,
    Pointer,
}

impl Layout {
    pub const HOST: Layout =
        Layout { pointer_bytes: size_of::<usize>() as u8, big_endian: cfg!(target_endian = "big") };

    /// Always 4 or 8, even if a file claims some other pointer width.
    pub fn size_of(self, width: Width) -> usize {
        match width {
            Width::I32 | Width::U32 => 4,
            Width::Pointer if self.pointer_bytes == 4 => 4,
            Width::U64 | Width::Pointer => 8,
        }
    }

    /// The unsigned integer held by up to eight bytes.
    pub fn read(self, bytes: &[u8]) -> u64 {
        let push = |number: u64, byte: &u8| number << 8 | u64::from(*byte);
        if self.big_endian { bytes.iter().fold(0, push) } else { bytes.iter().rev().fold(0, push) }
    }

    /// Appends `number`, unless the type cannot hold it.
    #[cfg(any(test, feature = "run", feature = "snapshot-files"))]
    pub fn write(self, number: i128, width: Width, out: &mut Vec<u8>) -> Option<()> {
        let size = self.size_of(width);
        let fits = match width {
            Width::I32 => i32::try_from(number).is_ok(),
            _ => (0..1 << (8 * size)).contains(&number),
        };
        if !fits {
            return None;
        }
        let bytes = number.to_le_bytes().into_iter().take(size);
        if self.big_endian {
            out.extend(bytes.rev());
        } else {
            out.extend(bytes);
        }
        Some(())
    }
}
