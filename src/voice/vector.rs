//! One number for each feature of a background.

#[derive(Clone, Debug, PartialEq)]
pub struct Vector(Vec<f32>);

impl Vector {
    pub fn zero(length: usize) -> Vector {
        Vector(vec![0.0; length])
    }

    pub fn add(&mut self, other: &Vector, times: f32) {
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own += other * times);
    }

    pub fn dot(&self, other: &Vector) -> f32 {
        self.0.iter().zip(&other.0).map(|(own, other)| own * other).sum()
    }

    pub fn unit(self) -> Vector {
        let length = self.dot(&self).sqrt().max(f32::MIN_POSITIVE);
        self.0.into_iter().map(|value| value / length).collect()
    }

    /// Signed bytes, and the scale that turns them back.
    pub fn to_bytes(&self) -> (Vec<u8>, f32) {
        let scale = self.0.iter().fold(f32::MIN_POSITIVE, |most, it| it.abs().max(most)) / 127.0;
        (
            self.0.iter().map(|value| ((value / scale).round() as i8).cast_unsigned()).collect(),
            scale,
        )
    }

    pub fn from_bytes(bytes: &[u8], scale: f32) -> Vector {
        bytes.iter().map(|byte| f32::from(byte.cast_signed()) * scale).collect()
    }

    /// The direction alone, as two hex digits a feature.
    pub fn to_hex(&self) -> String {
        self.to_bytes().0.iter().map(|byte| format!("{byte:02x}")).collect()
    }

    pub fn from_hex(hex: &str) -> Option<Vector> {
        let digit = |byte: u8| char::from(byte).to_digit(16);
        let byte = |pair: &[u8]| Some((digit(pair[0])? * 16 + digit(*pair.get(1)?)?) as u8);
        let bytes: Vec<u8> = hex.as_bytes().chunks(2).map(byte).collect::<Option<_>>()?;
        Some(Vector::from_bytes(&bytes, 1.0).unit())
    }
}

impl FromIterator<f32> for Vector {
    fn from_iter<I: IntoIterator<Item = f32>>(values: I) -> Vector {
        Vector(values.into_iter().collect())
    }
}
