mod data;
mod gates;
mod properties;
mod reference;
mod tells;
