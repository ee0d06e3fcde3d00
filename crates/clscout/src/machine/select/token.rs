//! Splits a selector into words, quoted text and operators.

use std::cmp::Ordering;
use std::ops::Range;

use winnow::combinator::{alt, delimited};
use winnow::error::EmptyError;
use winnow::stream::{LocatingSlice, Location};
use winnow::token::{one_of, take_till, take_while};
use winnow::{Parser, Result};

use super::syntax::SyntaxError;

/// Word processors and chat programs curl the quotes of what is pasted through them.
const DOUBLE_QUOTES: [char; 4] = ['"', '“', '”', '„'];
const SINGLE_QUOTES: [char; 3] = ['\'', '‘', '’'];

/// Longer spellings come before those that they start with.
const SYMBOLS: &[(&str, TokenKind<'static>)] = &[
    ("&&", TokenKind::And),
    ("&", TokenKind::And),
    ("||", TokenKind::Or),
    ("|", TokenKind::Or),
    ("(", TokenKind::Open),
    (")", TokenKind::Close),
    (",", TokenKind::Comma),
    (">=", TokenKind::Operator(Operator::AtLeast)),
    ("=>", TokenKind::Operator(Operator::AtLeast)),
    ("≥", TokenKind::Operator(Operator::AtLeast)),
    ("<=", TokenKind::Operator(Operator::AtMost)),
    ("=<", TokenKind::Operator(Operator::AtMost)),
    ("≤", TokenKind::Operator(Operator::AtMost)),
    ("!=", TokenKind::Operator(Operator::Differs)),
    ("<>", TokenKind::Operator(Operator::Differs)),
    ("≠", TokenKind::Operator(Operator::Differs)),
    ("!~", TokenKind::Operator(Operator::Lacks)),
    ("=~", TokenKind::Operator(Operator::Contains)),
    ("~=", TokenKind::Operator(Operator::Contains)),
    ("~", TokenKind::Operator(Operator::Contains)),
    ("==", TokenKind::Operator(Operator::Equals)),
    ("=", TokenKind::Operator(Operator::Equals)),
    (">", TokenKind::Operator(Operator::Above)),
    ("<", TokenKind::Operator(Operator::Below)),
    ("!", TokenKind::Not),
];

const KEYWORDS: &[(&str, TokenKind<'static>)] = &[
    ("and", TokenKind::And),
    ("or", TokenKind::Or),
    ("not", TokenKind::Not),
    ("else", TokenKind::Else),
    ("contains", TokenKind::Operator(Operator::Contains)),
];

#[derive(Clone, Debug)]
pub(super) struct Token<'a> {
    pub kind: TokenKind<'a>,
    pub span: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TokenKind<'a> {
    Word(&'a str),
    /// The text between the quotes.
    Quoted(&'a str),
    Operator(Operator),
    And,
    Or,
    Not,
    Else,
    Open,
    Close,
    Comma,
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operator {
    Equals,
    Differs,
    Above,
    AtLeast,
    Below,
    AtMost,
    Contains,
    Lacks,
}

impl Operator {
    pub(super) fn negated(self) -> Self {
        match self {
            Self::Equals => Self::Differs,
            Self::Differs => Self::Equals,
            Self::Above => Self::AtMost,
            Self::AtMost => Self::Above,
            Self::Below => Self::AtLeast,
            Self::AtLeast => Self::Below,
            Self::Contains => Self::Lacks,
            Self::Lacks => Self::Contains,
        }
    }

    pub(super) fn orders(self) -> bool {
        matches!(self, Self::Above | Self::AtLeast | Self::Below | Self::AtMost)
    }

    pub(super) fn searches(self) -> bool {
        matches!(self, Self::Contains | Self::Lacks)
    }

    /// Whether the operator holds of a value that compares so with the operand.
    pub(super) fn accepts(self, ordering: Ordering) -> bool {
        match self {
            Self::Equals | Self::Contains => ordering.is_eq(),
            Self::Differs | Self::Lacks => ordering.is_ne(),
            Self::Above => ordering.is_gt(),
            Self::AtLeast => ordering.is_ge(),
            Self::Below => ordering.is_lt(),
            Self::AtMost => ordering.is_le(),
        }
    }

    /// What follows "needs" in a reason.
    pub(super) fn phrase(self, operand: &str) -> String {
        let words = match self {
            Self::Equals => "",
            Self::Differs => "anything but ",
            Self::Above => "more than ",
            Self::AtLeast => "at least ",
            Self::Below => "less than ",
            Self::AtMost => "at most ",
            Self::Contains => "to contain ",
            Self::Lacks => "not to contain ",
        };
        format!("{words}{operand}")
    }
}

type Input<'a> = LocatingSlice<&'a str>;

/// The tokens of `text`, which starts `offset` bytes into the selector. The last is `End`.
pub(super) fn tokens(text: &str, offset: usize) -> Result<Vec<Token<'_>>, SyntaxError> {
    let mut input = Input::new(text);
    let mut tokens = Vec::new();
    loop {
        let _: Result<_, EmptyError> = take_while(0.., is_blank).parse_next(&mut input);
        let start = offset + input.current_token_start();
        if input.is_empty() {
            let end = tokens.last().map_or(start, |last: &Token<'_>| last.span.end);
            tokens.push(Token { kind: TokenKind::End, span: end..end });
            return Ok(tokens);
        }
        let kind = alt((symbol, quoted(&DOUBLE_QUOTES), quoted(&SINGLE_QUOTES), word))
            .parse_next(&mut input)
            .map_err(|EmptyError| {
                SyntaxError::new(start..offset + text.len(), "this quote is never closed")
                    .suggest("end the text with the same kind of quote")
            })?;
        tokens.push(Token { kind, span: start..offset + input.current_token_start() });
    }
}

/// A byte order mark or a zero-width space comes along when text is pasted or read from a file.
fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}')
}

fn symbol<'a>(input: &mut Input<'a>) -> Result<TokenKind<'a>, EmptyError> {
    let (text, kind) =
        SYMBOLS.iter().find(|(text, _)| input.starts_with(text)).ok_or(EmptyError)?;
    text.value(*kind).parse_next(input)
}

fn quoted<'a>(quotes: &'static [char]) -> impl Parser<Input<'a>, TokenKind<'a>, EmptyError> {
    delimited(one_of(quotes), take_till(0.., quotes), one_of(quotes)).map(TokenKind::Quoted)
}

fn word<'a>(input: &mut Input<'a>) -> Result<TokenKind<'a>, EmptyError> {
    let word = take_till(1.., ends_word).parse_next(input)?;
    let keyword = KEYWORDS.iter().find(|(keyword, _)| keyword.eq_ignore_ascii_case(word));
    Ok(keyword.map_or(TokenKind::Word(word), |(_, kind)| *kind))
}

fn ends_word(c: char) -> bool {
    is_blank(c)
        || DOUBLE_QUOTES.contains(&c)
        || SINGLE_QUOTES.contains(&c)
        || SYMBOLS.iter().any(|(symbol, _)| symbol.starts_with(c))
}
