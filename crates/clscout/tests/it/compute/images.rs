//! Images and samplers.

use clscout::compute::{Addressing, ChannelOrder, ChannelType, Coordinates, Filter};
use clscout::compute::{ImageSize, KernelAccess, PixelFormat};
use clscout::property;
use clscout_testkit::Real;

use super::{assert_says, on, on_cpu, on_each_driver};

const BYTES: PixelFormat = PixelFormat::new(ChannelOrder::Rgba, ChannelType::UnsignedInt8);

#[test]
fn every_kind_of_image_is_written_copied_filled_and_read() {
    let sizes = [[12].into(), [4, 3].into(), [2, 3, 2].into()];
    let sizes = sizes.into_iter().chain([ImageSize::array([4], 3), ImageSize::array([2, 3], 2)]);
    for driver in [Real::cpu, Real::quick] {
        on(driver, |compute| {
            let pixels: Vec<[u8; 4]> = (0..12).map(|index| [index, 1, 2, 3]).collect();
            for size in sizes.clone() {
                let (first, second) = (compute.image(BYTES, size), compute.image(BYTES, size));
                let (first, second) = (first.unwrap(), second.unwrap());
                assert_eq!(first.to_vec().unwrap(), [[0; 4]; 12], "{first:?}");
                first.write(&pixels).unwrap();
                second.copy_from(&first).unwrap();
                first.fill([9, 8, 7, 6]).unwrap();
                assert_eq!(first.to_vec().unwrap(), [[9, 8, 7, 6]; 12], "{first:?}");
                assert_eq!(second.to_vec().unwrap(), pixels, "{second:?}");

                let buffer = compute.buffer(12).unwrap();
                second.copy_to_buffer(&buffer).unwrap();
                assert_eq!(buffer.to_vec().unwrap(), pixels, "{second:?}");
                let mut part = [[0; 4]];
                second.read_at([1], [1], &mut part).unwrap();
                assert_eq!(part, [pixels[1]]);
            }
        });
    }
}

#[test]
fn mistakes_name_the_value_and_the_limit() {
    on_cpu(|compute| {
        let limit = compute.device().get(property::IMAGE2D_MAX_HEIGHT).unwrap();
        let too_high = format!("height is {}, and the device allows 1 to {limit}", limit + 1);
        assert_says(compute.image::<u32>(BYTES, [1, limit + 1]), &too_high);
        assert_says(compute.image::<u32>(BYTES, [0, 1]), "width is 0");
        assert_says(compute.image::<u16>(BYTES, [1, 1]), "has 4 bytes, and the element type 2");
        assert_says(compute.image_from(BYTES, [2, 2], &[0_u32]), "1 pixels and the image 4");
        let odd = PixelFormat::new(ChannelOrder::Srgba, ChannelType::Float);
        assert_says(compute.image::<[f32; 4]>(odd, [1, 1]), "image2d_t of CL_sRGBA CL_FLOAT");

        let image = compute.image::<u32>(BYTES, [3, 2]).unwrap();
        assert_says(
            image.write_at([2, 0], [2, 1], &[0; 2]),
            "at [2, 0] do not fit an image of 3x2",
        );
        assert_says(image.read_at([usize::MAX], [2], &mut [0; 2]), "do not fit");
        assert_says(image.read_at([0, 0], [2, 2], &mut [0; 3]), "3 pixels and the region 4");
        assert_says(image.copy_from(&image), "overlaps");
        assert_says(image.copy_from(&compute.image(BYTES, [2, 3]).unwrap()), "2x3");
        let repeat = compute.sampler(Coordinates::Pixels, Addressing::Repeat, Filter::Nearest);
        assert_says(repeat, "Repeat needs normalized coordinates");
    });
}

#[test]
fn a_kernel_samples_an_image_of_the_kind_that_it_declares() {
    const SOURCE: &str = "
        kernel void sample(read_only image2d_t image, sampler_t sampler, global float *red) {
            *red = read_imagef(image, sampler, (float2)(1.5f, 0.5f)).x;
        }";
    on_cpu(|compute| {
        let program = compute.program(SOURCE).options("-cl-kernel-arg-info").build().unwrap();
        let (sample, red) = (program.kernel("sample").unwrap(), compute.buffer::<f32>(1).unwrap());
        let format = PixelFormat::new(ChannelOrder::Rgba, ChannelType::Float);
        let image = compute.image_from(format, [2, 1], &[[2.0_f32; 4], [4.0; 4]]).unwrap();
        let line = compute.image::<[f32; 4]>(format, [2]).unwrap();
        let sampler = compute.sampler(Coordinates::Normalized, Addressing::Repeat, Filter::Linear);
        let sampler = sampler.unwrap();
        // SAFETY: the last launch has the arguments of `sample`, and the others are refused.
        unsafe {
            assert_says(sample.enqueue(1, (&line, &sampler, &red)), "an image1d_t does not fit");
            assert_says(sample.enqueue(1, (&image, &image, &red)), "an image2d_t does not fit");
            assert_says(sample.enqueue(1, (&image, &sampler, &sampler)), "a sampler does not fit");
            sample.enqueue(1, (&image, &sampler, &red)).unwrap();
        }
        assert_eq!(red.to_vec().unwrap(), [3.0]);
    });
}

#[test]
fn images_and_samplers_answer_queries() {
    on_cpu(|compute| {
        let image = compute.image::<u32>(BYTES, [3, 2]).unwrap();
        assert_eq!(image.get(property::image::HEIGHT).unwrap(), 2);
        assert_eq!(image.query_text("element_size").unwrap(), "4 bytes");
        let kind = image.get(property::buffer::TYPE).unwrap();
        assert_eq!(kind.name(), Some("CL_MEM_OBJECT_IMAGE2D"));
        let sampler = compute.sampler(Coordinates::Normalized, Addressing::Repeat, Filter::Linear);
        let addressing = sampler.unwrap().get(property::sampler::ADDRESSING_MODE).unwrap();
        assert_eq!(addressing.name(), Some("CL_ADDRESS_REPEAT"));
        assert!(compute.buffer::<u8>(1).unwrap().get(property::image::WIDTH).is_err());
    });
}

#[test]
fn an_image_must_fit_its_parameter() {
    let source = "
        typedef ulong Count;
        typedef image2d_t Picture;
        kernel void paint(write_only image2d_t out) {}
        kernel void look(Picture in) {}
        kernel void count(Count n) {}
        kernel void halve(global half *values) {}";
    on_each_driver(|compute| {
        let program = compute.program(source).build().unwrap();
        let [paint, look, count, halve] =
            program.kernels(["paint", "look", "count", "halve"]).unwrap();
        let image = |access| compute.memory().access(access).image::<u32>(BYTES, [1, 1]).unwrap();
        let [output, input, both] =
            [KernelAccess::WriteOnly, KernelAccess::ReadOnly, KernelAccess::ReadWrite].map(image);
        let (floats, bits) = (compute.buffer::<f32>(1).unwrap(), compute.buffer::<u16>(1).unwrap());
        // SAFETY: each launch is refused, or is of a kernel that does nothing.
        unsafe {
            paint.enqueue(1, &output).unwrap();
            look.enqueue(1, &both).unwrap();
            assert_says(paint.enqueue(1, &input), "was made `ReadOnly`");
            assert_says(paint.enqueue(1, &floats), "a buffer (float) does not fit");
            assert_says(count.enqueue(1, &both), "does not fit");
            assert_says(halve.enqueue(1, &floats), "a buffer (float) does not fit");
            halve.enqueue(1, &bits).unwrap();
        }
    });
}
