use focalis_doc::Record;
use focalis_formats::{OutputFormat, Writer};

use crate::{assert_refused, folder, gzip, read, read_path};

const LINES: &str = r#"{"id":"1","text":"𝛂 hip and knee pain","sections":[{"kind":"title","heading":"T","start":0,"end":5}],"mentions":[{"type":"D","spans":[[2,5],[15,19]],"text":"hip pain","score":0.5,"concepts":["A:1","A:2"],"extra":"{}","negated":true},{"type":"D","spans":[[10,19]],"text":"knee pain","concept":"A:2","long_form":"k"}],"entities":[{"concept":"A:2","name":"Pain","type":"D","mentions":[0,1],"focus":false,"score":0.25,"note":[1]}],"indexing":[{"name":"Pain","major":true},{"concept":"A:3"}],"discourse":[{"start":0,"end":19,"label":"fact"}],"meta":{"year":1998,"extra":null}}
{"id":"2","deleted":true}
{"id":"3","text":""}
"#;

pub fn to_parquet(records: &[Record]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut writer = Writer::new(&mut bytes, OutputFormat::Parquet).unwrap();
    records.iter().for_each(|record| writer.write(record).unwrap());
    assert_eq!(writer.finish().unwrap(), []);
    bytes
}

fn sample() -> Vec<Record> {
    read("a.jsonl", LINES).unwrap().0
}

#[test]
fn every_field_comes_back_from_a_file_a_stream_and_gzip() {
    let (bytes, expected) = (to_parquet(&sample()), Ok((sample(), Vec::new())));
    assert_eq!(read("a", &bytes), expected);
    assert_eq!(read("a", gzip(&bytes)), expected);
    let table = folder(&[("_SUCCESS", ""), ("_temporary/part", "half")]);
    std::fs::write(table.path().join("part-0"), &bytes).unwrap();
    assert_eq!(read_path(table.path()), expected);
}

#[test]
fn a_table_may_have_no_rows_or_several_row_groups() {
    assert_eq!(read("a", to_parquet(&[])).unwrap().0, []);
    let long = |id| Record::Document(focalis_doc::Document::new(id, "a".repeat(25 << 20)));
    let records = [vec![long("a"), long("b")], sample()].concat();
    assert!(read("a", to_parquet(&records)).unwrap().0 == records);
}

#[test]
fn damage_anywhere_is_no_panic_and_a_cut_is_refused() {
    let bytes = to_parquet(&sample());
    assert_refused("a", &bytes[..bytes.len() - 9], "the Parquet is cut off, damaged");
    let refused = (5..bytes.len()).step_by(3).filter(|&at| {
        let mut damaged = bytes.clone();
        damaged[at] ^= 0x15;
        read("a", damaged).is_err()
    });
    assert!(refused.count() > 100);
}

#[test]
fn a_bad_row_is_named_by_its_number() {
    let mut records = sample();
    records[0].document_mut().unwrap().text.truncate(4);
    records.reverse();
    assert_refused("a", to_parquet(&records), "a: row 3: ");
}
