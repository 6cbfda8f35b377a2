// What every PDF shares. The template that includes this has set `text-width`.
#let faint = luma(90)
#set text(font: "Libertinus Serif", size: 10.5pt, lang: "en")
#set par(leading: 0.6em, spacing: 0.85em)
#let page-number = context align(center, text(9pt, fill: faint)[
  Page #counter(page).display() of #counter(page).final().first()
])

// A short formula stays on one line.
#let unbroken(body) = { show math.equation.where(block: false): box; body }

// A `tall` table has fractions of formulas. Only a long table is split between pages.
#let ruled(columns, tall, ..cells) = align(center, block(
  stroke: (y: 0.6pt), breakable: cells.pos().len() > 22 * columns,
  {
    show math.frac: it => if tall { math.display(it) } else { it }
    table(
      columns: columns, align: center + horizon, inset: if tall { (x: 5pt, y: 9pt) } else { (x: 5pt, top: 3pt, bottom: 4.5pt) },
      stroke: (_, y) => if y == 1 { (top: 0.4pt) },
      table.header(..cells.pos().slice(0, columns)), ..cells.pos().slice(columns),
    )
  },
))

// Beside its table where it fits with labels of 8 pt or more, and above it otherwise.
#let diagram(svg, width, legend, listed) = block(breakable: false, width: 100%, context {
  let picture(room) = {
    image(bytes(svg), format: "svg", width: calc.min(width * 1pt, room))
    text(8.5pt, fill: faint, legend)
  }
  let room = text-width - measure(listed).width - 5mm
  if room >= 0.8pt * width {
    grid(columns: (1fr, auto), align: center + horizon, picture(room), listed)
  } else {
    align(center, picture(text-width))
    align(center, listed)
  }
})

// Displayed formulas go to the left, and shrink where they are too wide.
#let fitted(body) = {
  show math.equation.where(block: true): it => {
    let width = measure(it).width
    let fit = (text-width - 11mm) / width
    let shown = box(width: width, it)
    if fit < 1 { shown = scale(100% * fit, origin: left, reflow: true, shown) }
    pad(left: 4mm, align(left, shown))
  }
  unbroken(body)
}

#let ruled-heading = block.with(
  sticky: true, above: 1.6em, width: 100%, stroke: (bottom: 0.5pt), inset: (bottom: 4pt),
)
