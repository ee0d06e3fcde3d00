//! What a machine can have on Windows beyond the key `Vendors`: display adapters, the package of
//! mapping layers, a layer, and a user who is no administrator.
//!
//! Wine 8 has no calls for most of these. So `pretend.c` answers them, to the real loader too.

use std::path::{Path, PathBuf};
use std::{fs, io};

use windows_registry::{Key, Type};

use crate::{Driver, Machine};

/// The full name of the package that [`package`] installs.
pub const PACKAGE: &str = "Microsoft.D3DMappingLayers_1.2406.1.0_x64__8wekyb3d8bbwe";

const CLASSES: &str = r"SYSTEM\CurrentControlSet\Control\Class";
const DISPLAY: &str = "{4d36e968-e325-11ce-bfc1-08002be10318}";
const COMPONENT: &str = "{5c4c3332-344d-483c-8739-259e934c9cc8}";
const COMPONENT_GUID: &[u8] = b"\x32\x33\x4c\x5c\x4d\x34\x3c\x48\x87\x39\x25\x9e\x93\x4c\x9c\xc8";

/// A display adapter, or a software component of one.
#[derive(Debug)]
pub struct PnpDevice<'a> {
    machine: &'a Machine,
    number: u32,
    /// Its driver's key, under `HKEY_LOCAL_MACHINE`.
    pub key: String,
}

impl<'a> PnpDevice<'a> {
    /// Adds an adapter with these PCI ids, on this bus.
    pub fn adapter(machine: &'a Machine, name: &str, (vendor, model): (u32, u32), bus: u8) -> Self {
        let adapter = Self::new(machine, DISPLAY);
        adapter.edit(|key| {
            key.set_string("description", name)?;
            key.set_string("hardware", format!(r"PCI\VEN_{vendor:04X}&DEV_{model:04X}&REV_A1"))?;
            key.set_u32("bus", bus.into())?;
            key.set_u32("address", 0)
        });
        adapter
    }

    /// Adds a software component below it.
    pub fn component(&self) -> Self {
        let component = Self::new(self.machine, COMPONENT);
        component.edit(|key| {
            key.set_u32("parent", self.number)?;
            key.set_bytes("class", Type::Bytes, COMPONENT_GUID)
        });
        component
    }

    /// Names a library in its driver's key.
    pub fn register(&self, library: &Path) -> &Self {
        let key = self.machine.registry().create(&self.key).expect("cannot open a driver's key");
        key.set_string("OpenCLDriverName", library.to_string_lossy()).expect("cannot set a value");
        self
    }

    /// Gives it one of Device Manager's codes.
    pub fn problem(&self, code: u32) -> &Self {
        self.edit(|key| key.set_u32("problem", code));
        self
    }

    /// Takes it out of the machine. Its key stays.
    pub fn remove(&self) {
        self.edit(|key| key.set_u32("absent", 1));
    }

    fn new(machine: &'a Machine, class: &str) -> Self {
        let number = edit(machine, 0, |key| {
            let number = key.get_u32("devices").unwrap_or(0) + 1;
            key.set_u32("devices", number).map(|()| number)
        });
        let driver = format!(r"{class}\{number:04}");
        edit(machine, number, |key| key.set_string("driver", &driver));
        Self { machine, number, key: format!(r"{CLASSES}\{driver}") }
    }

    fn edit(&self, change: impl FnOnce(&Key) -> windows_registry::Result<()>) {
        edit(self.machine, self.number, change);
    }
}

/// Installs the package of mapping layers, with `driver` as OpenCLOn12. Returns its library.
pub fn package(machine: &Machine, driver: &Driver) -> PathBuf {
    let folder = machine.root().join("WindowsApps");
    let library = folder.join(r"x64\OpenCLOn12.dll");
    driver.install(&library);
    edit(machine, 0, |key| {
        key.set_string("package", PACKAGE)?;
        key.set_string("folder", folder.to_string_lossy())
    });
    library
}

/// Removes that package.
pub fn remove_package(machine: &Machine) {
    edit(machine, 0, |key| key.remove_value("package"));
}

/// Makes its processes those of an ordinary user. Wine's own are all elevated.
pub fn ordinary_user(machine: &Machine) {
    edit(machine, 0, |key| key.set_u32("ordinary", 1));
}

/// Writes the library of a layer that changes nothing, or with `crash` in its name crashes as the
/// loader starts it.
pub fn layer(machine: &Machine, name: &str) -> PathBuf {
    let library = machine.root().join(name);
    let bytes = include_bytes!(concat!(env!("OUT_DIR"), "/layer.dll"));
    fs::write(&library, bytes).expect("cannot write the layer");
    library
}

fn edit<T>(
    machine: &Machine,
    device: u32,
    change: impl FnOnce(&Key) -> windows_registry::Result<T>,
) -> T {
    let done = || -> io::Result<T> {
        let bytes = include_bytes!(concat!(env!("OUT_DIR"), "/pretend.dll"));
        fs::write(machine.root().join("pretend.dll"), bytes)?;
        Ok(change(&machine.registry().create(format!(r"Pretend\{device}"))?)?)
    };
    done().expect("cannot write the machine's registry")
}
