//! Templates and other files that code loads.

use crate::Tree;

fn loaders(tree: &Tree, path: &str) -> Vec<String> {
    let repo = tree.repo();
    let edges = repo.loaders_of(repo.file_at(path).unwrap());
    edges.iter().map(|edge| format!("{}:{}", repo.path(edge.from), edge.line)).collect()
}

#[test]
fn code_loads_what_its_templates_take_in_as_they_are_now() {
    let tree = Tree::new(&[
        ("cart.py", "\nrender(request, 'shop/cart.html')\n"),
        ("templates/base.html", "{% include 'menu.html' %} <a href=\"old.html\">"),
        ("templates/menu.html", "{% include 'base.html' %}"),
        ("templates/old.html", ""),
        ("templates/shop/cart.html", "{% extends \"base.html\" %}"),
        ("web.js", "response.render('shop/list');\n"),
        ("views/shop/list.ejs", "<%- include('../parts/head') %>"),
        ("views/parts/head.ejs", ""),
    ]);
    assert_eq!(loaders(&tree, "templates/menu.html"), ["cart.py:2"]);
    assert_eq!(loaders(&tree, "views/parts/head.ejs"), ["web.js:1"]);
    assert_eq!(loaders(&tree, "templates/old.html"), [""; 0]);
    tree.write("templates/menu.html", "{% from 'old.html' import item %}");
    assert_eq!(loaders(&tree, "templates/old.html"), ["cart.py:2"]);
}
