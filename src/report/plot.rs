//! A plot as SVG. The benchmarks draw with it too, so it uses only `std`.

const WIDTH: f64 = 720.0;
const HEIGHT: f64 = 340.0;
const LEFT: f64 = 96.0;
const RIGHT: f64 = WIDTH - 20.0;
const TOP: f64 = 40.0;
const BOTTOM: f64 = HEIGHT - 48.0;

pub struct Series {
    pub name: String,
    pub colour: &'static str,
    pub shape: Shape,
    pub points: Vec<(f64, f64)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Line,
    Dots,
    Crosses,
}

/// The title of an axis, and whether it is logarithmic.
pub type Scale = (&'static str, bool);

struct Axis {
    is_logarithmic: bool,
    /// Decimal logarithms, if it is.
    low: f64,
    high: f64,
}

impl Axis {
    fn around(values: impl Iterator<Item = f64>, is_logarithmic: bool) -> Self {
        let places = values.map(|value| if is_logarithmic { value.log10() } else { value });
        let places: Vec<f64> = places.filter(|place| place.is_finite()).collect();
        let end = |pick| places.iter().copied().reduce(pick).unwrap_or(0.0);
        let (low, high) = (end(f64::min as fn(f64, f64) -> f64), end(f64::max));
        let spread = if high > low { high - low } else { high.abs().max(1.0) };
        let margin = if is_logarithmic { 0.2 } else { spread / 12.0 };
        Self { is_logarithmic, low: low - margin, high: high + margin }
    }

    /// From 0 to 1. Zero has no logarithm, and lies on the edge.
    fn share(&self, value: f64) -> f64 {
        let place = if self.is_logarithmic { value.log10() } else { value };
        ((place - self.low) / (self.high - self.low)).max(0.0)
    }

    /// With `are_whole`, none lies between two integers.
    fn ticks(&self, are_whole: bool) -> Vec<f64> {
        if !self.is_logarithmic {
            let least = ((self.high - self.low) / 7.0).max(if are_whole { 1.0 } else { 1e-9 });
            let power = least.log10().floor() as i32;
            let size = |step: i64| step as f64 * 10_f64.powi(power);
            let step = [1, 2, 5].into_iter().find(|&step| size(step) >= least).unwrap_or(10);
            let counts =
                (self.low / size(step)).ceil() as i64..=(self.high / size(step)).floor() as i64;
            return counts
                .filter_map(|count| format!("{}e{power}", count.checked_mul(step)?).parse().ok())
                .collect();
        }
        let steps: &[u32] = if self.high - self.low > 3.5 { &[1] } else { &[1, 2, 5] };
        let powers = self.low.floor() as i32..=self.high.ceil() as i32;
        // Parsing gives the value that prints as the same short decimal.
        let round = powers.flat_map(|power| {
            steps.iter().filter_map(move |step| format!("{step}e{power}").parse().ok())
        });
        round.filter(|tick: &f64| (self.low..=self.high).contains(&tick.log10())).collect()
    }
}

fn label(tick: f64) -> String {
    if tick.abs() >= 1e7 { format!("{tick:e}") } else { tick.to_string() }
}

pub fn draw((x_title, is_x_log): Scale, (y_title, is_y_log): Scale, all: &[Series]) -> String {
    let points = || all.iter().flat_map(|series| &series.points);
    let (x_axis, y_axis) = (
        Axis::around(points().map(|point| point.0), is_x_log),
        Axis::around(points().map(|point| point.1), is_y_log),
    );
    let x = |value| LEFT + x_axis.share(value) * (RIGHT - LEFT);
    let y = |value| BOTTOM - y_axis.share(value) * (BOTTOM - TOP);
    let mut svg = String::new();
    let mut put = |element: String| svg += &(element + "\n");
    let text = |x: f64, y: f64, anchor: &str, text: &str| {
        format!(r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}">{text}</text>"#)
    };
    put(format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" role="img" font-family="sans-serif" font-size="12" fill="#333">"##
    ));
    put(format!(
        r##"<title>{y_title} against {x_title}</title><rect width="100%" height="100%" fill="#fff"/>"##
    ));
    for tick in x_axis.ticks(true) {
        put(format!(r##"<path d="M{:.1} {TOP}V{BOTTOM}" stroke="#e5e5e5"/>"##, x(tick)));
        put(text(x(tick), BOTTOM + 18.0, "middle", &label(tick)));
    }
    for tick in y_axis.ticks(false) {
        put(format!(r##"<path d="M{LEFT} {:.1}H{RIGHT}" stroke="#e5e5e5"/>"##, y(tick)));
        put(text(LEFT - 8.0, y(tick) + 4.0, "end", &label(tick)));
    }
    put(text((LEFT + RIGHT) / 2.0, HEIGHT - 10.0, "middle", x_title));
    put(format!(
        r#"<g transform="rotate(-90)">{}</g>"#,
        text(-(TOP + BOTTOM) / 2.0, 16.0, "middle", y_title)
    ));
    let mut legend = LEFT;
    let mut names = Vec::new();
    for Series { name, colour, shape, points } in
        all.iter().filter(|series| !series.points.is_empty())
    {
        let name = name.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;");
        let mark = |x: f64, y: f64| match shape {
            Shape::Crosses => format!("M{:.1} {:.1}l8 8m0 -8l-8 8", x - 4.0, y - 4.0),
            // A step of no length with a round cap is a dot.
            _ => format!("M{x:.1} {y:.1}h0"),
        };
        let marks = points.iter().map(|point| mark(x(point.0), y(point.1)));
        let mut path: String = marks.collect();
        if *shape == Shape::Line {
            path = path.replace('M', "L").replacen('L', "M", 1);
        }
        // A solution's failures share its name and its colour.
        if !names.contains(&name) {
            path += &if *shape == Shape::Line {
                format!("M{legend} 18h16")
            } else {
                mark(legend + 10.0, 18.0)
            };
            put(text(legend + 22.0, 22.0, "start", &name));
            legend += 36.0 + 6.5 * name.chars().count() as f64;
        }
        let width = if *shape == Shape::Dots { 7 } else { 2 };
        put(format!(
            r#"<path d="{path}" class="{name}" fill="none" stroke="{colour}" stroke-width="{width}" stroke-linecap="round"/>"#
        ));
        names.push(name);
    }
    svg + "</svg>\n"
}
