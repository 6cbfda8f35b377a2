#import "one-page.typ": *

#let row(part, size) = {
  let height = (size - 2pt) * 3 * part.lines
  let count = part.captions.len()
  let across = if part.columns > 0 { part.columns } else if part.wide { 1 } else if count == 4 { 2 } else { calc.min(count, 3) }
  let boxes = part.captions.map(caption => rect(
    width: 100%, height: height, stroke: 0.5pt, radius: 1.5pt, inset: 2pt,
    align(left + top, text(calc.min(size * 0.8, if across > 2 { 7.5pt } else { 9pt }), fill: faint, prose(caption))),
  ))
  block(stroke: if part.first { (top: 0.8pt) }, inset: (top: if part.first { 3pt } else { 0pt }, bottom: 3pt), grid(
    columns: (2.2em, 1fr, 3.2em), align: (left + horizon, left, right + horizon),
    strong(part.label), grid(columns: (1fr,) * across, gutter: 2pt, ..boxes), text(fill: faint)[\/ #part.points],
  ))
}

#let render(exam) = one-page(
  exam, "answer sheet",
  {
    let field(label) = box(width: 100%, stroke: (bottom: 0.5pt), inset: (top: 3mm, bottom: 2pt), strong(label))
    grid(
      columns: (3fr, 2fr, 30mm), column-gutter: 6mm, field[Name], field[ID],
      field[Total #h(1fr) \/ #exam.total],
    )
  },
  range(24, 13, step: -1).map(n => n * 0.5pt),
  size => exam.parts.map(part => row(part, size)),
)
