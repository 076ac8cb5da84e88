//! The parts of a Word file, found as Word finds them: by their relations, never by their names.

use std::collections::HashMap;
use std::io::{Cursor, Read};

use anyhow::{Context, Result, ensure};
use roxmltree::Document;
use zip::ZipArchive;

use crate::formats::encoding::decode;
use crate::text::MAX_FILE_BYTES;

/// Word's markup is several times as long as the text in it.
const MOST_XML_BYTES: usize = 5 * MAX_FILE_BYTES;
pub const NOT_WORD: &str = "it is no Word document, or is damaged or locked with a password";
const EMPTY_PART: &str = "<none/>";

pub struct Package<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
}

/// A part's XML, and what it refers to by id.
pub struct Part {
    name: String,
    xml: String,
    relations: HashMap<String, Relation>,
}

struct Relation {
    purpose: String,
    target: String,
}

impl Package<'_> {
    pub fn open(bytes: &[u8]) -> Result<Package<'_>> {
        Ok(Package { archive: ZipArchive::new(Cursor::new(bytes)).ok().context(NOT_WORD)? })
    }

    pub fn main_part(&mut self) -> Result<Part> {
        let root = self.part("")?;
        self.related(&root, "officeDocument")
    }

    /// It is empty if `owner` has none for the purpose.
    pub fn related(&mut self, owner: &Part, purpose: &str) -> Result<Part> {
        let (folder, _) = split(&owner.name);
        let relation = owner.relations.values().find(|it| it.purpose == purpose);
        let target = relation.map_or(format!("{purpose}.xml"), |it| it.target.clone());
        self.part(&target.strip_prefix('/').map_or(format!("{folder}{target}"), str::to_owned))
    }

    fn part(&mut self, name: &str) -> Result<Part> {
        let (folder, file) = split(name);
        let list = self.xml(&format!("{folder}_rels/{file}.rels"))?;
        let list = Document::parse(&list).ok().context(NOT_WORD)?;
        let relations = list.root_element().children().enumerate().filter_map(|(at, it)| {
            let purpose = it.attribute("Type")?.rsplit('/').next()?.to_owned();
            let id = it.attribute("Id").map_or(at.to_string(), str::to_owned);
            Some((id, Relation { purpose, target: it.attribute("Target")?.to_owned() }))
        });
        Ok(Part { name: name.to_owned(), relations: relations.collect(), xml: self.xml(name)? })
    }

    fn xml(&mut self, name: &str) -> Result<String> {
        let Some(index) = self.archive.index_for_name(name) else { return Ok(EMPTY_PART.into()) };
        let (part, mut bytes) = (self.archive.by_index(index).ok().context(NOT_WORD)?, Vec::new());
        part.take(MOST_XML_BYTES as u64 + 1).read_to_end(&mut bytes).ok().context(NOT_WORD)?;
        ensure!(bytes.len() <= MOST_XML_BYTES, "unpacked, it is larger than the limit of 50 MB");
        Ok(decode(bytes).ok().context(NOT_WORD)?.0)
    }
}

impl Part {
    pub fn parse(&self) -> Result<Document<'_>> {
        Document::parse(&self.xml).ok().context(NOT_WORD)
    }

    pub fn link(&self, id: &str) -> Option<&str> {
        Some(&self.relations.get(id)?.target)
    }
}

/// The folder, with its slash, and the name in it.
fn split(name: &str) -> (&str, &str) {
    name.split_at(name.rfind('/').map_or(0, |at| at + 1))
}
