//! A log-log plot as SVG. The benchmarks draw with it too, so it uses only `std`.

const WIDTH: f64 = 720.0;
const HEIGHT: f64 = 400.0;
const LEFT: f64 = 76.0;
const RIGHT: f64 = WIDTH - 20.0;
const TOP: f64 = 40.0;
const BOTTOM: f64 = HEIGHT - 48.0;

/// Its texts go into the markup as they are, so none may come from a user.
pub struct Series {
    pub name: &'static str,
    pub colour: &'static str,
    /// Drawn as a line instead of as dots.
    pub joined: bool,
    pub points: Vec<(f64, f64)>,
}

struct Axis {
    /// Decimal logarithms.
    low: f64,
    high: f64,
}

impl Axis {
    fn around(values: impl Iterator<Item = f64>) -> Self {
        let logs: Vec<f64> = values.filter(|&value| value > 0.0).map(f64::log10).collect();
        let (low, high) =
            (logs.iter().copied().reduce(f64::min), logs.iter().copied().reduce(f64::max));
        Self { low: low.unwrap_or(0.0) - 0.2, high: high.unwrap_or(0.0) + 0.2 }
    }

    /// From 0 to 1. Zero has no logarithm, and lies on the edge.
    fn share(&self, value: f64) -> f64 {
        ((value.log10() - self.low) / (self.high - self.low)).max(0.0)
    }

    fn ticks(&self) -> Vec<f64> {
        let steps: &[u32] = if self.high - self.low > 3.5 { &[1] } else { &[1, 2, 5] };
        let powers = self.low.floor() as i32..=self.high.ceil() as i32;
        // Parsing gives the value that prints as the same short decimal.
        let round = powers.flat_map(|power| {
            steps.iter().filter_map(move |step| format!("{step}e{power}").parse().ok())
        });
        round.filter(|tick: &f64| (self.low..=self.high).contains(&tick.log10())).collect()
    }
}

pub fn draw(x_title: &'static str, y_title: &'static str, all: &[Series]) -> String {
    let points = || all.iter().flat_map(|series| &series.points);
    let (x_axis, y_axis) =
        (Axis::around(points().map(|point| point.0)), Axis::around(points().map(|point| point.1)));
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
    for tick in x_axis.ticks() {
        put(format!(r##"<path d="M{:.1} {TOP}V{BOTTOM}" stroke="#e5e5e5"/>"##, x(tick)));
        put(text(x(tick), BOTTOM + 18.0, "middle", &tick.to_string()));
    }
    for tick in y_axis.ticks() {
        put(format!(r##"<path d="M{LEFT} {:.1}H{RIGHT}" stroke="#e5e5e5"/>"##, y(tick)));
        put(text(LEFT - 8.0, y(tick) + 4.0, "end", &tick.to_string()));
    }
    put(text((LEFT + RIGHT) / 2.0, HEIGHT - 10.0, "middle", x_title));
    put(format!(
        r#"<g transform="rotate(-90)">{}</g>"#,
        text(-(TOP + BOTTOM) / 2.0, 16.0, "middle", y_title)
    ));
    let mut legend = LEFT;
    for Series { name, colour, joined, points } in
        all.iter().filter(|series| !series.points.is_empty())
    {
        // A step of no length with a round cap is a dot.
        let step = |(index, point): (usize, &(f64, f64))| {
            format!(
                "{}{:.1} {:.1}h0",
                if *joined && index > 0 { 'L' } else { 'M' },
                x(point.0),
                y(point.1)
            )
        };
        let path: String = points.iter().enumerate().map(step).collect();
        let (width, key) = if *joined {
            (2, format!("M{legend} 18h16"))
        } else {
            (7, format!("M{} 18h0", legend + 10.0))
        };
        put(format!(
            r#"<path d="{path}{key}" class="{name}" fill="none" stroke="{colour}" stroke-width="{width}" stroke-linecap="round"/>"#
        ));
        put(text(legend + 22.0, 22.0, "start", name));
        legend += 44.0 + 6.5 * name.len() as f64;
    }
    svg + "</svg>\n"
}
