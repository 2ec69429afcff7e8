//! Tables of data become Markdown's tables, and those that lay out a page become blocks.

use dom_query::{NodeRef, Selection};

use crate::markup;

/// A table inside a cell that has more text than this is content, with a frame around it.
const LONGEST_INNER: usize = 500;

pub(super) fn tidy(content: &Selection<'_>) {
    for table in content.select("table").nodes() {
        if !table.has_name("table") {
            // It was inside a table of data, and is flat by now.
        } else if is_layout(table) {
            let table = Selection::from(*table);
            let rows = table.children().children();
            [rows.children(), rows, table.children(), table]
                .iter()
                .for_each(|all| all.rename("div"));
        } else {
            let table = Selection::from(*table);
            table.select("table").nodes().iter().for_each(flatten);
            table.select("h1, h2, h3, h4, h5, h6").rename("p");
        }
    }
    // Only a table with a header becomes a table. One with lists or code is better without.
    for table in content.select("table").iter() {
        fill_spans(&table);
        let first_row = table.select_single("tr").children();
        let is_data = !table.select_single("pre, ul, ol").exists() && first_row.length() > 1;
        // The converter drops every header cell and header row after the first row.
        if is_data || table.select_single("th").exists() {
            table.select("thead, tfoot").rename("tbody");
            table.select("th").rename("td");
            first_row.rename("th");
        }
    }
}

/// The cells of each row, without those of tables inside it.
pub(super) fn rows<'a>(table: &NodeRef<'a>) -> Vec<Vec<NodeRef<'a>>> {
    let rows = table.element_children().into_iter().flat_map(|group| group.element_children());
    rows.filter(|row| row.has_name("tr")).map(|row| row.element_children()).collect()
}

/// Only a table that holds tables or headings can be one.
fn is_layout(table: &NodeRef<'_>) -> bool {
    let (rows, inside) = (rows(table), Selection::from(*table));
    let (inner, has_headings) =
        (inside.select("table"), inside.select_single("h1, h2, h3").exists());
    let is_grid = rows.iter().filter(|cells| cells.len() > 1).count() > 1;
    let has_header = rows.iter().flatten().filter(|cell| cell.has_name("th")).count() > 1;
    let is_long = |inner: &NodeRef<'_>| inner.normalized_char_count() > LONGEST_INNER;
    let is_data = has_header || is_grid && !has_headings && !inner.nodes().iter().any(is_long);
    (inner.exists() || has_headings) && (!is_data || table.is("[role=presentation], [role=none]"))
}

/// Markdown has no table in a cell, so one there becomes `day, 10; night, 20`.
fn flatten(table: &NodeRef<'_>) {
    for (row, cells) in rows(table).iter().enumerate() {
        for (column, cell) in cells.iter().enumerate() {
            cell.rename("span");
            let separator = markup::inner_separator(row, column);
            cell.prepend_child(&cell.tree.new_text(separator));
            // The page's own indentation would put a space before the next separator.
            for text in cell.descendants().iter().rev().filter(|node| node.is_text()) {
                text.set_text(text.text().trim_end());
                if text.is_nonempty_text() {
                    break;
                }
            }
        }
    }
    let table = Selection::from(*table);
    let frame = table.select("thead, tbody, tfoot, tr");
    let gaps = frame.nodes().iter().chain(table.nodes()).flat_map(NodeRef::children);
    gaps.filter(NodeRef::is_text).for_each(|gap| gap.remove_from_parent());
    table.select(":is(p, div):only-child").rename("span");
    table.children().filter("colgroup").remove();
    [table.children().children(), table.children(), table]
        .iter()
        .for_each(|all| all.rename("span"));
}

/// Adds an empty cell wherever another spans, so that each value stays in its column.
fn fill_spans(table: &Selection<'_>) {
    // By column: the first row that no cell from above reaches into.
    let mut free_from = [0; markup::MOST_COLUMNS];
    for (row, cells) in table.select("tr").nodes().iter().enumerate() {
        let mut column = 0;
        for cell in cells.element_children() {
            let span = |name| cell.attr_or(name, "").trim().parse().unwrap_or(1_usize).max(1);
            let empty = || cell.tree.new_element("td");
            while free_from.get(column).is_some_and(|&first| first > row) {
                cell.insert_before(&empty());
                column += 1;
            }
            let spanned = free_from.iter_mut().skip(column).take(span("colspan"));
            for (offset, first) in spanned.enumerate() {
                *first = row.saturating_add(span("rowspan"));
                column += 1;
                if offset > 0 {
                    cell.insert_after(&empty());
                }
            }
            cell.remove_attrs(&["rowspan", "colspan"]);
        }
    }
}
