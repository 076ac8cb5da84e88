mod data;
mod gates;
mod keywords;
mod properties;
mod reference;
mod tells;
