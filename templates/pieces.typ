// What every PDF shares. The template that includes this has set `text-width`.
#let faint = luma(90)
#set text(font: "Libertinus Serif", size: 10.5pt, lang: "en")
#set par(leading: 0.6em, spacing: 0.85em)
#let page-number = context align(center, text(9pt, fill: faint)[
  Page #counter(page).display() of #counter(page).final().first()
])

#show math.equation.where(block: true): set align(left)
#show math.equation.where(block: true): set block(inset: (left: 4mm))

// In a table, a fraction of formulas has its full size.
#let tall-fractions(body) = {
  show math.frac: it => if it.num.has("text") and it.denom.has("text") { it } else { math.display(it) }
  body
}

// A matrix is laid out in one pass, and so far sooner than a table.
#let words(body) = box(text(font: "Libertinus Serif", weight: "regular", body))
#let small-table(columns, ..cells) = align(center, block(
  stroke: (y: 0.6pt), inset: (x: 5pt, y: 3pt), breakable: false,
  tall-fractions({
    set block(inset: 0pt)
    show math.equation: set block(inset: 0pt)
    math.equation(block: true, math.mat(
      delim: none, column-gap: 10pt, row-gap: 4pt, augment: (hline: 1, stroke: 0.4pt),
      ..cells.pos().chunks(columns),
    ))
  }),
))

// Its cells wrap, and a long one is split between pages.
#let large-table(columns, ..cells) = align(center, block(
  stroke: (y: 0.6pt), breakable: cells.pos().len() > 22 * columns,
  tall-fractions({
    show math.equation: set text(top-edge: "bounds", bottom-edge: "bounds")
    table(
      columns: columns, align: center + horizon, inset: (x: 5pt, top: 3pt, bottom: 4.5pt),
      stroke: (_, y) => if y == 1 { (top: 0.4pt) },
      table.header(..cells.pos().slice(0, columns)), ..cells.pos().slice(columns),
    )
  }),
))

// Beside its table where it fits with labels of 8 pt or more, and above it otherwise.
#let diagram(svg, width, legend, listed) = block(breakable: false, width: 100%, context {
  let picture(room) = align(center, {
    image(bytes(svg), format: "svg", width: calc.min(width * 1pt, room))
    text(8.5pt, fill: faint, legend)
  })
  let room = text-width - measure(listed).width - 5mm
  if room >= 0.8pt * width {
    stack(dir: ltr, spacing: 5mm, ..(block(width: room, picture(room)), block(listed)).map(align.with(horizon)))
  } else {
    picture(text-width)
    listed
  }
})

// A displayed formula that may be too wide for the page.
#let fitted(formula) = context {
  let width = measure(formula).width
  let fit = (text-width - 7mm) / width
  if fit < 1 { scale(100% * fit, origin: left, reflow: true, block(width: width, formula)) } else { formula }
}

#let ruled-heading = block.with(
  sticky: true, above: 1.6em, width: 100%, stroke: (bottom: 0.5pt), inset: (bottom: 4pt),
)
