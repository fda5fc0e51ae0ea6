use focalis_doc::Document;
use focalis_formats::{OutputFormat, ReadOptions, Table};
use serde_json::json;

use crate::{assert_refused, documents, documents_of, drain, ids_going_on, read, reader, write};

const CLEAN: &str = "id,title,abstract,Publication Year,Tag\n1,Gout,\"It \"\"hurts\"\",\nbadly.\",1999,\n2,Flu,,,x\n";

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let expected = documents("a.csv", CLEAN);
    assert_eq!(expected[0].text, "Gout\nIt \"hurts\",\nbadly.");
    assert_eq!(json!(expected[0].meta), json!({"year": 1999, "Tag": ""}));
    let with =
        |delimiter: &str| CLEAN.replace(",\nb", "¤").replace(',', delimiter).replace('¤', ",\nb");
    for saved in [
        with(";"),
        CLEAN.replace('\n', "\r").replace(",\rb", ",\nb"),
        with("\t"),
        with(", "),
        format!("sep=;\n{}", with(";")),
        format!("Search results,,,,\n,,,,\n{CLEAN},,,,\n\n"),
        format!("Title\n\n{CLEAN}"),
        CLEAN.replace("\n2", "\nNot yet screened\n2") + "Total: 2,,,,\n",
        CLEAN.replace("id,title,abstract", "ID,\"Title\",ABSTRACT").replace('\n', "\r\n"),
        CLEAN.replace("\n2", "\n\n,,,,\nid,title,abstract,Publication Year,Tag\n2"),
    ] {
        assert_eq!(documents("export", &saved), expected, "{saved}");
    }
}

#[test]
fn columns_are_guessed_or_named() {
    let file = "pubmed id,Key,Note,Remark\n0,k1,The patient has had gout for years.,a\n0,k2,Nothing at all was found today.,b\n";
    let outcome = read("a.csv", file);
    assert!(outcome.as_ref().unwrap().1[0].contains("taking the column \"Note\""));
    assert_eq!(documents_of(outcome)[1].id, "k2");

    let mut options = ReadOptions::default();
    (options.id_column, options.text_columns) =
        (Some("remark".into()), vec!["Key".into(), "Note".into()]);
    let named = documents_of(drain(reader("a", file, options.clone())));
    assert_eq!((&*named[1].id, &*named[1].text), ("b", "k2\nNothing at all was found today."));
    options.id_column = Some("uid".into());
    assert!(drain(reader("a", file, options)).unwrap_err().contains("there is no \"uid\" among"));

    assert_refused("a.csv", "a,b\n1,2\n", "name one with --text-column");
    assert_refused(
        "a.csv",
        "1,The patient has had gout.\n2,Nothing at all was found.\n",
        "--text-column",
    );
    let pubmed = read("a.csv", "PMID,Title,Citation\n1,Gout,Tests 1999\n").unwrap().1;
    assert!(pubmed[0].contains("PubMed's CSV has no abstracts"));
}

#[test]
fn a_stray_quote_or_delimiter_loses_no_text() {
    assert_eq!(
        documents("a.tsv", "id\ttext\n1\t\"Cold\" nodules of 2\"\n")[0].text,
        "\"Cold\" nodules of 2\""
    );
    assert_refused(
        "a.csv",
        "id,text\n1,\"open\n2,b\n",
        "line 2: a quote opens in this row and never closes",
    );
    assert_refused(
        "a.csv",
        "id,text\n1,\"open\n2,\"b\"\n",
        "line 2: a quote opens in this row and closes",
    );
    assert_eq!(ids_going_on("a.csv", "id,text\n1,a\n2,b,c\n3,d"), ["1", "line 3", "3"]);
}

fn ranked() -> Vec<Document> {
    let entity = |focus| json!({"concept": "X:1", "name": "Gout", "type": "D", "mentions": [0], "focus": focus, "score": 0.75});
    let mention = json!({"type": "D", "spans": [[0, 1], [4, 8]], "concept": "X:1"});
    let title = json!([{"kind": "title", "start": 0, "end": 8}]);
    let lines = [
        json!({"id": "1", "text": "A, \"gout", "sections": title, "mentions": [mention], "entities": [entity(true)], "year": 1999}),
        json!({"id": "2", "text": "A b gout", "mentions": [mention], "entities": [entity(false)], "type": "letter"}),
        json!({"id": "3", "text": "", "tag": ["x"]}),
    ];
    documents("a", lines.map(|line| line.to_string()).join("\n"))
}

#[test]
fn each_table_has_its_rows() {
    let table = |table| write(&ranked(), OutputFormat::Csv(table)).0;
    assert_eq!(
        table(Table::Entities),
        "id,title,year,concept,name,type,focus,score,mentions,sentence,type (input),tag\n\
         1,\"A, \"\"gout\",1999,X:1,Gout,D,true,0.75,1,,,\n2,,,X:1,Gout,D,false,0.75,1,,letter,\n3,,,,,,,,,,,\"[\"\"x\"\"]\"\n"
    );
    assert_eq!(
        table(Table::Mentions),
        "id,start,end,spans,text,type,concept,score,section,focus\n\
         1,0,8,[0 1] [4 8],A gout,D,X:1,,title,true\n2,0,8,[0 1] [4 8],A gout,D,X:1,,,false\n"
    );
    assert_eq!(
        write(&ranked(), OutputFormat::Tsv(Table::Concepts)).0,
        "concept\tname\ttype\tfocus_documents\tbackground_documents\tdocuments\tmentions\nX:1\tGout\tD\t1\t1\t2\t2\n"
    );
}

#[test]
fn no_cell_runs_as_a_formula() {
    for formula in ["=1+1", "+1", "-1+1", "@SUM(A1)", "\t=1", " =1", "＝1"] {
        let line = json!({"id": formula, "text": formula, "meta": {formula: formula, "number": "-1.5"},
            "mentions": [{"type": formula, "spans": [[0, 2]], "concept": formula}]});
        for table in [Table::Entities, Table::Mentions, Table::Concepts] {
            let written = write(&documents("a", line.to_string()), OutputFormat::Csv(table)).0;
            let mut cells =
                written.split([',', '\n']).filter(|&cell| !matches!(cell, "-1" | "-1.5"));
            assert!(
                cells.all(|cell| !cell.trim_start().starts_with(['=', '+', '-', '@', '＝'])),
                "{written}"
            );
            assert!(written.contains(&format!("'{formula}")) && !written.contains("'-1.5"));
        }
    }
}

#[test]
fn rows_that_a_quote_may_have_swallowed_are_a_warning() {
    assert!(
        read("a.tsv", "id\ttext\n1\t\"Dizzy\n2\tit stopped.\"\n").unwrap().1[0]
            .contains("line 2: a quoted cell")
    );
}

#[test]
fn a_long_first_row_does_not_hide_the_table() {
    assert_eq!(
        ids_going_on("piped", format!("id,text\n1,\"{}\"\n2,b\n", "gout\n".repeat(20_000))),
        ["1", "2"]
    );
}
