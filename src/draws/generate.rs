//! Fresh draws: uniform values, mixed with the ones that break programs.

use super::record::Kind;
use super::scale::{Scale, SizeLimits, up_to};
use super::tree;
use crate::kit::rng::Rng;

/// With more tests than [`FEW_TESTS`], their sizes add up to at most this, as statements usually
/// promise. A larger bound than [`LONGEST_ARRAY`] is no length, and is left alone.
const SUM_OF_SIZES: i128 = 200_000;
const FEW_TESTS: u64 = 3;
const LONGEST_ARRAY: i128 = 10_000_000;

/// After this many single values, a test's style is dropped. The judge may be drawing until it
/// gets a new value, which a constant style would never give.
const STYLED_SINGLES: u64 = 64;

/// The shape of a case's values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Random,
    /// The lower bound, the order 1 to n, or a star.
    Low,
    /// The upper bound, the order n to 1, or a path.
    High,
    Equal,
    Sorted,
    Reversed,
    /// Values at and next to the bounds.
    Extremes,
    FewValues,
}

impl Style {
    pub const ALL: [(&str, Self); 8] = [
        ("random", Self::Random),
        ("low", Self::Low),
        ("high", Self::High),
        ("sorted", Self::Sorted),
        ("reversed", Self::Reversed),
        ("equal", Self::Equal),
        ("extremes", Self::Extremes),
        ("few-values", Self::FewValues),
    ];
}

/// All that a fresh case follows from.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    pub seed: u64,
    pub scale: Scale,
    pub limits: SizeLimits,
    /// Without one, each draw gets its own.
    pub style: Option<Style>,
    /// There are as many tests as the judge allows.
    pub has_most_tests: bool,
}

impl Plan {
    /// For when `assume` has ruled out this many cases. A bound or a style may be what it
    /// objects to, so later tries leave them more and more.
    pub fn after(self, discards: u64) -> Self {
        let mut rng = Rng::stream(self.seed, discards);
        let scale = match (discards, self.scale) {
            (0..20, scale) => scale,
            (20..60, Scale::Greatest) => Scale::UpperHalf,
            _ if rng.below(2) == 0 => Scale::Above(rng.below(discards / 4)),
            _ => Scale::Magnitude(rng.below(1000)),
        };
        match discards {
            0 => self,
            _ => Self { seed: rng.bits(), scale, style: None, ..self },
        }
    }
}

pub struct Generator {
    plan: Plan,
    rng: Rng,
    tests: u64,
    /// How many sizes have been drawn, and how often the current test has been ruled out.
    sizes: u64,
    discards: u64,
    /// How many single values the current test has drawn.
    singles: u64,
    /// The last single value, which the next one sometimes equals.
    previous: Option<i128>,
}

impl Generator {
    pub fn new(plan: Plan) -> Self {
        Self {
            plan,
            rng: Rng::new(plan.seed),
            tests: 1,
            sizes: 0,
            discards: 0,
            singles: 0,
            previous: None,
        }
    }

    pub fn tests(&mut self, most: u64) -> u64 {
        let most = self.plan.limits.most.map_or(most, |limit| limit.clamp(1, most));
        let wanted = match self.plan.scale {
            _ if self.plan.has_most_tests => most,
            Scale::Above(0) => 1,
            // The greatest size is often the bound on the sum divided by the number of tests.
            Scale::Greatest if self.plan.style.is_some() => 1,
            Scale::Above(_) if self.rng.below(16) == 0 => {
                Scale::Magnitude(self.rng.below(700)).size(1..=most, &mut self.rng)
            }
            Scale::Above(_) => self.rng.within(1..=5),
            _ => self.rng.within(1..=FEW_TESTS),
        };
        self.tests = wanted.min(most);
        self.tests
    }

    /// Tells whether a test that was ruled out is worth drawing again.
    pub fn discard_test(&mut self) -> bool {
        self.discards += 1;
        self.discards < 100
    }

    pub fn keep_test(&mut self) {
        (self.discards, self.singles) = (0, 0);
    }

    pub fn offsets(&mut self, kind: Kind, length: usize, lo: i128, span: u128) -> Vec<u128> {
        self.singles += u64::from(length == 1);
        let style = self
            .plan
            .style
            .filter(|_| self.discards == 0 && self.singles <= STYLED_SINGLES)
            .unwrap_or_else(|| match self.rng.below(2) {
                0 => Style::Random,
                _ => Style::ALL[self.rng.index(Style::ALL.len())].1,
            });
        match kind {
            Kind::Size => vec![self.size(lo, span)],
            Kind::Integer | Kind::Real | Kind::Choice => vec![self.single(style, lo, span)],
            Kind::Integers | Kind::Word => self.array(style, length, lo, span),
            Kind::Permutation => self.permutation(style, length),
            Kind::Tree => self.tree(style, length / 2 + 1),
        }
    }

    fn size(&mut self, lo: i128, span: u128) -> u128 {
        let mut hi = lo + span as i128;
        if self.tests > FEW_TESTS && hi <= LONGEST_ARRAY {
            hi = (SUM_OF_SIZES / i128::from(self.tests)).clamp(lo, hi);
        }
        let (least, most) = self.plan.limits.narrow(lo, hi);
        let scale = self.plan.after(self.discards).scale;
        let offset = scale.offset((most - least) as u128, &mut self.rng);
        // Later sizes vary, so that a large n also meets a small m, and a test a smaller one.
        self.sizes += 1;
        let may_vary =
            self.sizes > 1 && (self.plan.style.is_none() || self.singles > STYLED_SINGLES);
        let offset = match (may_vary, self.rng.below(4), scale) {
            (true, 0, _) => Scale::Magnitude(self.rng.below(1000)).offset(offset, &mut self.rng),
            (true, 1 | 2, Scale::Above(_)) => {
                up_to(offset + 1, &mut self.rng).min((most - least) as u128)
            }
            (true, 1, _) => up_to(offset.min(2), &mut self.rng),
            _ => offset,
        };
        (least - lo) as u128 + offset
    }

    fn single(&mut self, style: Style, lo: i128, span: u128) -> u128 {
        let previous = self.previous.and_then(|previous| u128::try_from(previous - lo).ok());
        let offset = match style {
            Style::Low => 0,
            Style::High => span,
            Style::Equal => previous
                .filter(|&offset| offset <= span)
                .unwrap_or_else(|| up_to(span, &mut self.rng)),
            Style::Extremes => self.extreme(lo, span),
            Style::FewValues => Scale::Magnitude(self.rng.below(1000)).offset(span, &mut self.rng),
            Style::Random | Style::Sorted | Style::Reversed => up_to(span, &mut self.rng),
        };
        self.previous = Some(lo + offset as i128);
        offset
    }

    /// A bound, zero, the middle or a power of two, or a neighbour of one.
    fn extreme(&mut self, lo: i128, span: u128) -> u128 {
        let hi = lo + span as i128;
        let bits = u64::from(u128::BITS - hi.unsigned_abs().leading_zeros());
        let points = [lo, lo, hi, hi, 0, lo + (span / 2) as i128, 1 << self.rng.below(bits.max(1))];
        let value = points[self.rng.index(points.len())] + [0, 0, 1, -1][self.rng.index(4)];
        (value.clamp(lo, hi) - lo) as u128
    }

    fn array(&mut self, style: Style, length: usize, lo: i128, span: u128) -> Vec<u128> {
        let pool: Vec<u128> =
            (0..self.rng.within(2..=4)).map(|_| up_to(span, &mut self.rng)).collect();
        let value = |_| match style {
            Style::Low => 0,
            Style::High => span,
            Style::Equal => pool[0],
            Style::Extremes => self.extreme(lo, span),
            Style::FewValues => pool[self.rng.index(pool.len())],
            Style::Random | Style::Sorted | Style::Reversed => up_to(span, &mut self.rng),
        };
        let mut values: Vec<u128> = (0..length).map(value).collect();
        match style {
            Style::Sorted => values.sort_unstable(),
            Style::Reversed => values.sort_unstable_by(|a, b| b.cmp(a)),
            _ => {}
        }
        values
    }

    fn permutation(&mut self, style: Style, length: usize) -> Vec<u128> {
        let mut values: Vec<u128> = (0..length as u128).collect();
        let [first, second] = [(); 2].map(|()| self.rng.index(length.max(1)));
        match style {
            _ if length == 0 => {}
            Style::Low | Style::Sorted => {}
            Style::High | Style::Reversed => values.reverse(),
            Style::Equal => values.swap(first, second),
            // The odd values rise, and then the even ones fall.
            Style::Extremes => {
                values.sort_by_key(|&value| if value % 2 == 0 { (0, value) } else { (1, !value) })
            }
            Style::FewValues => values.rotate_left(first),
            Style::Random => self.rng.shuffle(&mut values),
        }
        values
    }

    fn tree(&mut self, style: Style, vertices: usize) -> Vec<u128> {
        let (half, reach) = (vertices.div_ceil(2), [vertices, 3][self.rng.index(2)]);
        let edge = |vertex: usize| {
            let parent = match style {
                Style::Low | Style::Equal => 0,
                Style::High | Style::Reversed => vertex - 1,
                Style::Sorted => (vertex - 1) / 2,
                // A broom, and a caterpillar.
                Style::Extremes => (vertex - 1).min(half - 1),
                Style::FewValues if vertex < half => vertex - 1,
                Style::FewValues => self.rng.index(half),
                Style::Random => vertex - 1 - self.rng.index(vertex.min(reach)),
            };
            (parent, vertex)
        };
        let mut edges: Vec<(usize, usize)> = (1..vertices).map(edge).collect();
        if !matches!(style, Style::Low | Style::High | Style::Sorted) {
            let mut numbers: Vec<usize> = (0..vertices).collect();
            self.rng.shuffle(&mut numbers);
            self.rng.shuffle(&mut edges);
            for (u, v) in &mut edges {
                (*u, *v) = if self.rng.below(2) == 0 {
                    (numbers[*u], numbers[*v])
                } else {
                    (numbers[*v], numbers[*u])
                };
            }
        }
        tree::flat(edges)
    }
}
