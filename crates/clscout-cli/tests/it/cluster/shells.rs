//! The manual's recipes for clush and pdsh, with made-up machines in the place of hosts.

use std::fs;

use clscout_testkit::Machine;

use super::recipes::{exports, recipe, shell};
use super::{card, node_with, outdated, usual};

/// Five nodes, of which the third is outdated, the fourth lacks a card and the fifth has no clscout.
struct Cluster {
    login: Machine,
    _nodes: [Machine; 4],
}

impl Cluster {
    fn new() -> Self {
        let nodes = [usual(1), usual(2), outdated(3), node_with([card(4, 1), card(4, 2)])];
        let mut script = String::from("node=$1\nshift 2\ncase $node in\n");
        for (number, node) in (1..).zip(&nodes) {
            script += &format!("node{number})\n{}exec clscout \"$@\" ;;\n", exports(node));
        }
        script += "esac\necho 'clscout: not found' >&2\nexit 127\n";
        let login = Machine::empty();
        fs::write(login.root().join("on"), script).unwrap();
        Self { login, _nodes: nodes }
    }

    /// Runs a recipe with `-R exec` in the place of ssh.
    fn run(&self, recipe: &str, options: &str, status: i32) -> String {
        let nodes = "-w 'node[1-5]'";
        assert!(recipe.contains(nodes), "{recipe}");
        let local = format!("{options} -R exec {nodes} sh ./on %h");
        shell(&self.login, &recipe.replacen(nodes, &local, 1)).exits(status).stdout
    }
}

#[track_caller]
fn assert_names_the_odd_nodes(text: &str) {
    let lines: Vec<_> = text.lines().filter(|line| !line.starts_with(' ')).collect();
    let usual = "2 nodes: 3 x RTX 2080 Ti, 590.44";
    assert_eq!(lines[..3], [usual, "node3: driver 470.63", "node4: 2 cards"], "{text}");
    assert!(lines[3].starts_with("node5: error: it answered `clscout: not found` ("), "{text}");
    assert!(lines[3].ends_with("exited with exit code 127)") && lines.len() == 4, "{text}");
}

#[test]
fn clush_feeds_diff_in_each_of_its_forms() {
    let cluster = Cluster::new();
    for options in ["", "-L", "-b", "-bL", "--color=always"] {
        assert_names_the_odd_nodes(&cluster.run(&recipe("clush", "clscout diff -"), options, 1));
    }
}

#[test]
fn pdsh_feeds_diff_with_or_without_dshbak() {
    let (cluster, recipe) = (Cluster::new(), recipe("pdsh", "clscout diff -"));
    assert_names_the_odd_nodes(&cluster.run(&recipe, "", 1));
    let gathered = cluster.run(&recipe.replace('|', "| dshbak -c |"), "", 1);
    assert!(gathered.contains("node3: driver 470.63") && gathered.contains("node5: error"));
}
