//! The smallest worker that an application can ship.

fn main() {
    clscout::isolate::init();
}
