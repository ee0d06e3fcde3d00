//! clinfo's reports through the public API.
#![cfg(feature = "snapshot")]

use clscout::clinfo::{Format, Report};
use clscout::{DeviceIndex, Options, snapshot};

const LIST: &str = "\
Platform #0: Clover
Platform #1: NVIDIA CUDA
 +-- Device #0: Quadro RTX 4000
 `-- Device #1: Tesla T4
";

#[test]
fn a_report_that_was_read_is_written_in_any_form_without_a_loader() {
    let found = snapshot::read_from(LIST.as_bytes(), "paste").unwrap();
    let options = Options::new().loader("/no/such/loader");
    let text = |report: Report| {
        let printout = report.render(&found, &options);
        assert_eq!(printout.problems(), []);
        printout.text().to_owned()
    };
    let list = Report::new().names_only(true);
    assert_eq!(text(list.clone()), LIST);
    let one = list.format(Format::Raw).device(DeviceIndex::new(1, 1));
    assert_eq!(text(one), "1: NVIDIA CUDA\n1.1: Tesla T4\n");
    let json: serde_json::Value = text(Report::new().format(Format::Json)).parse().unwrap();
    assert_eq!(
        json["devices"][1]["online"][0],
        serde_json::json!({"CL_DEVICE_NAME": "Quadro RTX 4000"})
    );
}
