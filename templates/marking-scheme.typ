#import "one-page.typ": *

// Where room is short, fewer slips are listed before the text gets too small to read.
#let row(part, size) = {
  set par(leading: 0.4em, spacing: 0.45em)
  let most = if size >= 8pt { 3 } else if size >= 7pt { 2 } else { 1 }
  if part.first {
    block(width: 100%, stroke: (bottom: 0.5pt), inset: (y: 0.35em), below: 0.1em, strong(part.question))
  }
  block(inset: (y: 0.35em), spacing: 0pt, grid(
    columns: (2em, 1fr, auto), column-gutter: 2pt, strong(part.label),
    {
      prose(part.answer)
      set text(fill: luma(60))
      if part.rubric != "" { par[_Look for:_ #part.rubric] }
      if part.follow != "" { par(emph(prose(part.follow))) }
      for slip in part.slips.slice(0, calc.min(most, part.slips.len())) { par(hanging-indent: 0.9em)[Not #prose(slip)] }
    },
    [\[#part.points\]],
  ))
}

#let render(exam) = one-page(
  exam, "marking scheme",
  {
    set text(8.5pt)
    par[
      Accept any equal form, or a good rounding to 2 or more significant digits. A part's boxes share its points equally.
      _From their (a)_: an answer that is right for the student's own (a) earns #exam.carried%.
      _Not_ begins a known slip, which earns #exam.method%.
    ]
  },
  range(40, 24, step: -1).map(n => n * 0.25pt),
  size => exam.parts.map(part => row(part, size)),
)
