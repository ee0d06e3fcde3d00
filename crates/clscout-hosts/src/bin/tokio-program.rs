//! A program whose threads are running before the first statement of its `main`.

#[tokio::main(worker_threads = 2)]
async fn main() {
    clscout_hosts::log_start();
    clscout_hosts::list_devices();
}
