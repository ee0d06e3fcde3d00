//! The loader's rules, on made-up registries.

use super::*;

fn key(number: u32, library: &str) -> DriverKey {
    let library = Some(library.to_owned()).filter(|it| !it.is_empty());
    DriverKey { number, library, ..DriverKey::default() }
}

fn adapter(own: DriverKey, components: &[DriverKey]) -> Adapter {
    Adapter { key: Some(own), components: components.to_vec(), ..Adapter::default() }
}

fn value(name: &str, dword: Option<u32>) -> KeyValue {
    KeyValue { name: name.to_owned(), dword, ends_list: false }
}

fn drivers(registry: &Registry) -> Vec<&str> {
    tried(&registry.driver_mentions(RegistryParts::ALL))
}

fn with_adapter(adapter: Adapter) -> Registry {
    Registry { adapters: vec![adapter], ..Registry::default() }
}

#[test]
fn adapters_come_first_then_the_package_then_the_key_and_each_library_once() {
    let registry = Registry {
        adapters: vec![adapter(key(0, "gpu"), &[]), adapter(key(1, "GPU"), &[])],
        package: Some(Package { full_name: PACKAGE.into(), library: "on12".into() }),
        vendors: vec![value("cpu", Some(0)), value("gpu", Some(0))],
        ..Registry::default()
    };
    assert_eq!(drivers(&registry), ["gpu", "on12", "cpu"]);
    let old = RegistryParts { vendors: true, ..RegistryParts::default() };
    assert_eq!(tried(&registry.driver_mentions(old)), ["cpu", "gpu"]);
    assert_eq!(registry.switch_off("gpu").unwrap().parts().len(), 3);
    assert_eq!(registry.switch_off("other"), None);
}

#[test]
fn only_the_first_component_counts_and_only_where_the_adapter_names_nothing() {
    let components = [key(4, ""), key(5, "first"), key(6, "second")];
    assert_eq!(drivers(&with_adapter(adapter(key(0, "own"), &components))), ["own"]);
    assert_eq!(drivers(&with_adapter(adapter(key(0, ""), &components))), ["first"]);
    let wrong = DriverKey { has_wrong_type: true, ..key(0, "own") };
    assert_eq!(drivers(&with_adapter(adapter(wrong, &components))), ["first"]);
}

#[test]
fn before_a_restart_only_the_own_value_of_a_running_adapter_counts() {
    let waiting = |library| DriverKey { needs_restart: true, ..key(0, library) };
    let running = adapter(waiting("own"), &[]);
    assert_eq!(drivers(&with_adapter(running.clone())), ["own"]);
    assert!(drivers(&with_adapter(Adapter { problem: Some(14), ..running })).is_empty());
    assert!(drivers(&with_adapter(adapter(waiting(""), &[key(1, "part")]))).is_empty());
    assert!(drivers(&with_adapter(adapter(key(0, ""), &[waiting("part")]))).is_empty());
}

#[test]
fn a_value_must_be_a_dword_of_0_before_the_first_that_is_too_long() {
    let vendors = vec![
        value("off", Some(1)),
        value("text", None),
        value("on", Some(0)),
        KeyValue { ends_list: true, ..value("long", None) },
        value("late", Some(0)),
    ];
    assert_eq!(drivers(&Registry { vendors, ..Registry::default() }), ["on"]);
}

#[test]
fn layers_start_in_the_order_of_their_numbers() {
    let layers = vec![value("a", Some(7)), value("b", Some(2)), value("c.disabled", Some(0))];
    let registry = Registry { layers, ..Registry::default() };
    assert_eq!(tried(&registry.layer_mentions(RegistryParts::ALL)), ["b", "a"]);
}

#[test]
fn a_layer_is_taken_out_of_each_place_that_names_it_once() {
    let registry = Registry { layers: vec![value("a", Some(0))], ..Registry::default() };
    let edits = |listed: &str| {
        registry.without_layers(&["a".into(), "a".into()], Some(listed.as_ref())).parts().len()
    };
    assert_eq!((edits("other"), edits("other;A")), (1, 2));
}

#[test]
fn a_32_bit_program_has_its_own_key_and_value() {
    let registry = Registry { is_wow64: true, ..Registry::default() };
    let vendors = registry.key_path(Place::Vendors).unwrap();
    assert_eq!(vendors, r"SOFTWARE\Wow6432Node\Khronos\OpenCL\Vendors");
    assert_eq!(registry.driver_value(), "OpenCLDriverNameWow");
}
