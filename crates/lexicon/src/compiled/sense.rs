//! One spelling of a key, and the concept that it names.

use crate::keys::{Joint, Tokens};

const KIND_BITS: u32 = 12;
pub const MOST_KINDS: usize = 1 << KIND_BITS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sense {
    pub node: u32,
    pub kind: u16,
    pub spelling: [u8; 2],
    /// It serves for linking, and is not looked for in text.
    pub is_link_only: bool,
    /// It has a comma or a bracket between words, so a match in text may have one.
    pub has_break: bool,
    /// It is a code such as `AT1`, which "at 1" must not match.
    pub is_code: bool,
    /// No other sense of its key follows.
    pub is_last: bool,
}

impl Sense {
    pub fn is_code(name: &str, tokens: &Tokens) -> bool {
        let [first, rest @ ..] = &tokens.list[..] else { return false };
        first.written.len() <= 4
            && !name.contains('(')
            && rest.iter().all(|token| matches!(token.joint, Joint::Glued | Joint::Hyphen))
            && tokens.phrase().contains(|c: char| c.is_ascii_digit())
    }

    pub fn to_bytes(self) -> [u8; 8] {
        let flags = [self.is_link_only, self.has_break, self.is_code, self.is_last];
        let flags = flags.into_iter().rfold(0, |bits, flag| bits << 1 | u64::from(flag));
        let high = (flags << KIND_BITS | u64::from(self.kind)) << 16
            | u64::from(u16::from_le_bytes(self.spelling));
        (high << 32 | u64::from(self.node)).to_le_bytes()
    }

    pub fn from_bytes(bytes: [u8; 8]) -> Self {
        let bits = u64::from_le_bytes(bytes);
        let flag = |number: u32| bits >> (48 + KIND_BITS + number) & 1 == 1;
        Self {
            node: bits as u32,
            spelling: [bytes[4], bytes[5]],
            kind: (bits >> 48) as u16 % MOST_KINDS as u16,
            is_link_only: flag(0),
            has_break: flag(1),
            is_code: flag(2),
            is_last: flag(3),
        }
    }
}
