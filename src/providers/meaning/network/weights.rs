//! The tensors of a safetensors file, which holds them as 16-bit floats.

use std::collections::HashMap;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result};
use ndarray::{Array1, Array2};
use serde::Deserialize;

pub struct Weights {
    file: Mutex<File>,
    tensors: HashMap<String, Tensor>,
    /// Where the values start in the file.
    start: u64,
    /// The value of each 16-bit float.
    widened: Vec<f32>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Tensor {
    shape: Vec<usize>,
    data_offsets: [u64; 2],
}

impl Weights {
    pub fn open(path: &Path) -> Result<Weights> {
        let (mut file, mut length) = (File::open(path)?, [0; 8]);
        file.read_exact(&mut length)?;
        let mut header = Vec::new();
        (&file).take(u64::from_le_bytes(length)).read_to_end(&mut header)?;
        Ok(Weights {
            tensors: serde_json::from_slice(&header)?,
            start: file.stream_position()?,
            file: Mutex::new(file),
            widened: (0..=u16::MAX).map(widened).collect(),
        })
    }

    pub fn vector(&self, name: &str) -> Result<Array1<f32>> {
        let tensor = self.tensor(name)?;
        Ok(self.read(tensor, 0, tensor.shape[0])?.into())
    }

    pub fn matrix(&self, name: &str) -> Result<Array2<f32>> {
        let tensor = self.tensor(name)?;
        let (rows, width) = (tensor.shape[0], tensor.shape[1]);
        Ok(Array2::from_shape_vec((rows, width), self.read(tensor, 0, rows * width)?)?)
    }

    /// Some rows of a matrix that is too large to hold.
    pub fn rows(&self, name: &str, rows: &[usize]) -> Result<Array2<f32>> {
        let tensor = self.tensor(name)?;
        let (width, mut values) = (tensor.shape[1], Vec::new());
        for row in rows {
            values.extend(self.read(tensor, row * width, width)?);
        }
        Ok(Array2::from_shape_vec((rows.len(), width), values)?)
    }

    fn tensor(&self, name: &str) -> Result<&Tensor> {
        self.tensors.get(name).with_context(|| format!("the weights lack {name}"))
    }

    fn read(&self, tensor: &Tensor, first: usize, count: usize) -> Result<Vec<f32>> {
        let mut bytes = vec![0; 2 * count];
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(self.start + tensor.data_offsets[0] + 2 * first as u64))?;
        file.read_exact(&mut bytes)?;
        drop(file);
        let (halves, table) = (bytes.as_chunks().0, self.widened.as_slice());
        Ok(halves.iter().map(|&[low, high]| table[low as usize | (high as usize) << 8]).collect())
    }
}

/// Right for every finite value, and weights have no others.
fn widened(half: u16) -> f32 {
    let half = u32::from(half);
    // The exponents' biases are 15 and 127.
    f32::from_bits((half & 0x8000) << 16 | (half & 0x7fff) << 13) * 2_f32.powi(127 - 15)
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    #[test]
    fn tensors_and_single_rows_are_widened() {
        let header = r#"{"__metadata__": {}, "m": {"shape": [2, 2], "data_offsets": [2, 10]}}"#;
        let values = [0_u16, 0x3c00, 0xc000, 0x7bff, 0x0001].map(u16::to_le_bytes);
        let length = (header.len() as u64).to_le_bytes();
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, [&length, header.as_bytes(), values.as_flattened()].concat())
            .unwrap();
        let (weights, tiniest) = (Weights::open(file.path()).unwrap(), 2_f32.powi(-24));
        assert_eq!(weights.matrix("m").unwrap(), array![[1., -2.], [65504., tiniest]]);
        assert_eq!(weights.rows("m", &[1]).unwrap(), array![[65504., tiniest]]);
    }
}
