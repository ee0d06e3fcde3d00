//! The grammar of selectors. From loosest to tightest: `else`, `or`, `and`, `not`.
//!
//! This is a recursive descent parser, with one method for each level. `else` differs from the
//! others: it chooses among devices, and says nothing of one device. So it is allowed only at the
//! top, and a selector becomes a list of alternatives. Each error has a span and a suggestion,
//! since people type selectors by hand.

use std::ops::Range;

use super::comparison::{self, Operand};
use super::condition::Condition;
use super::expr::Expr;
use super::syntax::{SyntaxError, shorten};
use super::token::{Operator, Token, TokenKind, tokens};
use super::{quantity, word};
use crate::catalog::nearest;

const MAX_BYTES: usize = 64 << 10;
const MAX_DEPTH: usize = 64;

const CONNECTIVES: &str = "`and`, `or` or `else`";
const EXAMPLES: &str = "write a condition such as `gpu`, `0:1` or `memory >= 4GB`";

type Parsed<T> = Result<T, SyntaxError>;

/// The alternatives of a selector, in order of preference.
pub(super) fn alternatives(text: &str) -> Parsed<Vec<Expr>> {
    if text.len() > MAX_BYTES {
        let message = format!("the selector has {} bytes, past the limit of 64 KiB", text.len());
        return Err(SyntaxError::new(0..0, message));
    }
    let mut all = tokens(text, 0)?;
    // Windows' `set` and some configuration files keep the quotes around a value.
    if let [Token { kind: TokenKind::Quoted(inner), span }, _end] = all.as_slice() {
        let quote = text[span.start..].chars().next().map_or(0, char::len_utf8);
        all = tokens(inner, span.start + quote)?;
    }
    let mut parser = Parser { text, tokens: &all, depth: 0 };
    if parser.peek().kind == TokenKind::End {
        return Err(
            SyntaxError::new(0..0, "the selector is empty").suggest("`any` matches every device")
        );
    }
    let mut alternatives = Vec::new();
    parser.preference()?.flatten_into(&mut alternatives);
    parser.expect(TokenKind::End)?;
    Ok(alternatives)
}

/// What parentheses may hold. A preference is allowed in them only where they change nothing.
enum Node {
    Expr(Expr),
    Preference { alternatives: Vec<Node>, keyword: Range<usize> },
}

impl Node {
    fn flatten_into(self, into: &mut Vec<Expr>) {
        match self {
            Self::Expr(expr) => into.push(expr),
            Self::Preference { alternatives, .. } => {
                alternatives.into_iter().for_each(|node| node.flatten_into(into));
            }
        }
    }

    fn into_expr(self) -> Parsed<Expr> {
        match self {
            Self::Expr(expr) => Ok(expr),
            Self::Preference { keyword, .. } => {
                Err(SyntaxError::new(keyword, "`else` cannot be part of a larger condition")
                    .suggest("write each alternative in full: `gpu and fp64 else cpu and fp64`"))
            }
        }
    }
}

struct Parser<'a> {
    text: &'a str,
    /// Never empty: the `End` token stays.
    tokens: &'a [Token<'a>],
    depth: usize,
}

impl<'a> Parser<'a> {
    fn peek(&self) -> &'a Token<'a> {
        &self.tokens[0]
    }

    fn next(&mut self) -> &'a Token<'a> {
        let token = self.peek();
        if token.kind != TokenKind::End {
            self.tokens = &self.tokens[1..];
        }
        token
    }

    fn eat(&mut self, kind: TokenKind<'_>) -> bool {
        let found = self.peek().kind == kind;
        if found {
            self.next();
        }
        found
    }

    fn preference(&mut self) -> Parsed<Node> {
        let first = self.disjunction()?;
        let keyword = self.peek().span.clone();
        if self.peek().kind != TokenKind::Else {
            return Ok(first);
        }
        let mut alternatives = vec![first];
        while self.eat(TokenKind::Else) {
            alternatives.push(self.disjunction()?);
        }
        Ok(Node::Preference { alternatives, keyword })
    }

    fn disjunction(&mut self) -> Parsed<Node> {
        self.chain(TokenKind::Or, Expr::Or, |parser| {
            parser.chain(TokenKind::And, Expr::And, Self::term)
        })
    }

    fn chain(
        &mut self,
        separator: TokenKind<'_>,
        join: fn(Vec<Expr>) -> Expr,
        part: impl Fn(&mut Self) -> Parsed<Node>,
    ) -> Parsed<Node> {
        let first = part(self)?;
        if self.peek().kind != separator {
            return Ok(first);
        }
        let mut parts = vec![first.into_expr()?];
        while self.eat(separator) {
            parts.push(part(self)?.into_expr()?);
        }
        Ok(Node::Expr(join(parts)))
    }

    fn term(&mut self) -> Parsed<Node> {
        let token = self.next();
        let span = token.span.clone();
        match token.kind {
            TokenKind::Not => {
                let negated = self.nested(span, Self::term)?.into_expr()?;
                Ok(Node::Expr(Expr::Not(Box::new(negated))))
            }
            TokenKind::Open => {
                let inner = self.nested(span.clone(), Self::preference)?;
                if self.peek().kind == TokenKind::End {
                    return Err(
                        SyntaxError::new(span, "this `(` is never closed").suggest("add a `)`")
                    );
                }
                self.expect(TokenKind::Close).map(|()| inner)
            }
            TokenKind::Word(word) => self.condition(word, span).map(Node::Expr),
            TokenKind::Quoted(text) => match word::device(text) {
                Some(device) => Ok(Node::Expr(Expr::Is(device))),
                None => Err(SyntaxError::new(span, "quoted text needs a name to be compared with")
                    .suggest(format!("write `name ~ \"{}\"`", shorten(text)))),
            },
            TokenKind::End => {
                Err(SyntaxError::new(span, "the selector ends too early").suggest(EXAMPLES))
            }
            _ => Err(self.unexpected(token, "a condition").suggest(EXAMPLES)),
        }
    }

    fn nested(&mut self, at: Range<usize>, inner: fn(&mut Self) -> Parsed<Node>) -> Parsed<Node> {
        if self.depth == MAX_DEPTH {
            let message = format!("the selector is nested past the limit of {MAX_DEPTH} levels");
            return Err(SyntaxError::new(at, message));
        }
        self.depth += 1;
        let node = inner(self);
        self.depth -= 1;
        node
    }

    fn condition(&mut self, word: &'a str, span: Range<usize>) -> Parsed<Expr> {
        if word.eq_ignore_ascii_case("has") {
            return self.extension();
        }
        let token = self.peek();
        if let TokenKind::Operator(operator) = token.kind {
            self.next();
            let field = word::left_side(word, span)?;
            let operand = self.operand(operator)?;
            return comparison::new(field, (operator, token.span.clone()), &operand).map(Expr::Is);
        }
        let Some(first) = word::device(word) else { return word::meaning(word, span) };
        // A comma between devices can only mean "or", as it does in CUDA_VISIBLE_DEVICES.
        let mut devices = vec![Expr::Is(first)];
        while let [
            Token { kind: TokenKind::Comma, .. },
            Token { kind: TokenKind::Word(word), .. },
            ..,
        ] = self.tokens
            && let Some(device) = word::device(word)
        {
            devices.push(Expr::Is(device));
            self.tokens = &self.tokens[2..];
        }
        Ok(Expr::Or(devices))
    }

    fn extension(&mut self) -> Parsed<Expr> {
        const EXAMPLE: &str = "write one name in parentheses: `has(cl_khr_fp64)`";
        let in_parentheses = self.eat(TokenKind::Open);
        let token = self.next();
        let (TokenKind::Word(name) | TokenKind::Quoted(name)) = token.kind else {
            return Err(self.unexpected(token, "the name of an extension").suggest(EXAMPLE));
        };
        if in_parentheses && !self.eat(TokenKind::Close) {
            return Err(self.unexpected(self.peek(), "`)`").suggest(EXAMPLE));
        }
        Ok(Expr::Is(Condition::Has(name.trim().to_owned())))
    }

    fn operand(&mut self, operator: Operator) -> Parsed<Operand<'a>> {
        let token = self.next();
        let mut span = token.span.clone();
        let text = match (token.kind, self.peek().kind) {
            (TokenKind::Quoted(text), _) => text,
            (TokenKind::Word(number), TokenKind::Word(unit))
                if !operator.searches()
                    && quantity::is_number(number)
                    && quantity::is_unit(unit) =>
            {
                span.end = self.next().span.end;
                &self.text[span.clone()]
            }
            (TokenKind::Word(number), TokenKind::Comma) if quantity::is_number(number) => {
                return Err(SyntaxError::new(
                    self.peek().span.clone(),
                    "a comma here is ambiguous",
                )
                .suggest("write numbers as `4096` or `1.5`, and join conditions with `and`"));
            }
            (TokenKind::Word(text), _) => text,
            _ => {
                let example = "compare with a number or text: `memory >= 4GB`, `name ~ \"rtx\"`";
                return Err(self.unexpected(token, "a value").suggest(example));
            }
        };
        if let (TokenKind::Word(_), TokenKind::Word(next)) = (token.kind, self.peek().kind)
            && connectives_like(next).is_empty()
            && word::meaning(next, 0..0).is_err()
            && !matches!(self.tokens.get(1), Some(Token { kind: TokenKind::Operator(_), .. }))
        {
            let (text, next) = (shorten(text), shorten(next));
            let help = if quantity::is_number(&text) && operator.orders() {
                quantity::UNITS_HELP.to_owned()
            } else {
                format!("put quotes around text that has spaces: `\"{text} {next}\"`")
            };
            return Err(self.unexpected(self.peek(), CONNECTIVES).suggest(help));
        }
        Ok(Operand { text, span })
    }

    /// Takes the token that must follow a complete condition.
    fn expect(&mut self, kind: TokenKind<'_>) -> Parsed<()> {
        let token = self.next();

        let join = "join conditions with `and` (both) or `or` (either)";
        match token.kind {
            found if found == kind => Ok(()),
            TokenKind::Close => {
                Err(SyntaxError::new(token.span.clone(), "this `)` closes nothing")
                    .suggest("remove it"))
            }
            TokenKind::Word(word) => Err(self
                .unexpected(token, CONNECTIVES)
                .suggest_names(&connectives_like(word), join)),
            _ => Err(self.unexpected(token, CONNECTIVES).suggest(join)),
        }
    }

    fn unexpected(&self, token: &Token<'_>, expected: &str) -> SyntaxError {
        let found = match token.kind {
            TokenKind::End => "the end".to_owned(),
            _ => format!("`{}`", shorten(&self.text[token.span.clone()])),
        };
        SyntaxError::new(token.span.clone(), format!("expected {expected}, found {found}"))
    }
}

fn connectives_like(word: &str) -> Vec<String> {
    nearest(word, ["and", "or", "else"].into_iter().map(String::from))
}
