// A paper, or its worked solution. The two are laid out alike, so that Typst reuses the questions.
#import "pieces.typ": *

// In as few rows as fit, and those of about one length. A caption's column includes the gap before it.
#let answer-boxes((captions, widths, wide, columns), text-width) = {
  let (count, room) = (captions.len(), text-width + 4mm)
  let width = if wide { 115mm } else if columns > 2 { 22mm } else if count > 2 { 28mm } else { 38mm }
  let blank = rect(width: width, height: 9mm, stroke: 0.6pt, radius: 1.5pt)
  let tracks(across) = range(across).map(first => {
    let longest = calc.max(0, ..range(first, count, step: across).map(i => widths.at(i)))
    (4mm + longest * text-size, width + 4pt)
  }).flatten()
  let choices = if columns > 0 { (columns,) } else { range(count).map(i => calc.ceil(count / (i + 1))) }
  let across = choices.find(across => across == choices.last() or tracks(across).sum() <= room)
  align(right, grid(
    columns: if tracks(across).sum() <= room { tracks(across) } else { (1fr, width + 4pt) * across },
    rows: 9mm, row-gutter: 2mm, align: right + horizon,
    ..captions.map(caption => (prose(caption), blank)).flatten(),
  ))
}

#let worked(part) = {
  set par(spacing: 0.75em)
  set block(spacing: 0.75em)
  block(sticky: true, width: 100%, inset: (left: 7mm), prose(part.solution))
  block(
    breakable: is-long(part.answer), inset: (left: 7mm),
    block(fill: luma(238), inset: 6pt, radius: 2pt)[*Answer:* #prose(part.answer)],
  )
}

#let part-heading((label, points, prompt, options)) = block(
  sticky: true, breakable: is-long(prompt, ..options), above: 1.1em, width: 100%, inset: (left: 7mm, right: 11mm),
  {
    place(dx: -7mm)[(#label)]
    place(right, dx: 11mm, text(9pt, fill: faint)[\[#points\]])
    prose(prompt)
    if options.len() > 0 { pad(left: 3mm, stack(spacing: 0.85em, ..options.map(prose))) }
  },
)

#let field(label, value) = grid(
  columns: (auto, 1fr), column-gutter: 2mm, strong(label),
  box(width: 100%, stroke: (bottom: 0.5pt), outset: (bottom: 3pt))[#value#sym.space.nobreak],
)

#let score-table(points, total) = for row in points.enumerate(start: 1).chunks(12) {
  let at-end(body) = if row.last().first() == points.len() { (body,) } else { () }
  align(center, table(
    columns: (auto, ..(10mm,) * row.len(), ..at-end(13mm)), align: center + horizon,
    stroke: 0.4pt, rows: (auto, auto, 8mm),
    [Question], ..row.map(((number, _)) => [#number]), ..at-end[Total],
    [Points], ..row.map(array.last), ..at-end(total),
    [Score],
  ))
}

// Whether a question is sure to fit on a page, with room to work.
#let is-small(q) = q.figure == none and q.parts.len() <= 5 and not is-long(
  q.statement, ..q.parts.map(part => (part.heading.prompt, ..part.heading.options)).flatten(),
)

#let render(exam) = {
  let text-width = page-size(exam.paper).width - 38mm
  let title = exam.title + if exam.solved { ": solutions" }
  // Were the header itself to name the student, no two papers would have a style in common.
  let heading-text = state("heading")
  show: house-style
  set document(title: exam.title)
  set page(
    ..page-size(exam.paper), margin: (x: 19mm, y: 21mm), footer: page-number,
    header: context if here().page() > 1 { text(9pt, fill: faint, heading-text.get()) },
  )
  heading-text.update[#title #h(1fr) #if exam.version == "" [#exam.name #h(2mm) ID #exam.id] else [Version #exam.version]]

  align(center)[#text(17pt, weight: "bold", title) \ #v(1mm) #exam.summary]
  v(3mm)
  grid(columns: (3fr, 2fr), column-gutter: 8mm, field("Name", exam.name), field("ID", exam.id))
  if not exam.solved {
    v(3mm)
    block(exam.instructions.map(prose).join(parbreak()))
    v(1mm)
    score-table(exam.questions.map(q => q.points), exam.total)
  }

  for q in exam.questions {
    // On a paper each question has a page, or a few short ones share it, and what is left of that
    // page is room to work. The first stays on the front page if it fits there whole.
    let is-on-front = q.number == 1 and is-small(q)
    if not (exam.solved or q.joined or is-on-front) { colbreak() }
    ruled-heading([#q.number. #q.title], beside: q.points + if q.points == "1" { " point" } else { " points" })
    block(sticky: true, breakable: is-long(q.statement), width: 100%, prose(q.statement))
    if q.figure != none { diagram(q.figure, text-width) }
    for part in q.parts {
      part-heading(part.heading)
      if exam.solved { worked(part) } else {
        if is-on-front { v(15mm) }
        v(1fr * part.weight)
        block(
          breakable: false, sticky: is-on-front and part != q.parts.last(), above: 1mm, below: 0pt,
          width: 100%, inset: (left: -4mm),
          answer-boxes(part.boxes, text-width),
        )
      }
    }
  }

  if not exam.solved and exam.formulas.len() > 0 {
    colbreak()
    ruled-heading[Formulas]
    for formula in exam.formulas { block(breakable: false, above: 1.2em, prose(formula)) }
  }
}
