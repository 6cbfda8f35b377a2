// A paper, or its worked solution. The two are laid out alike, so that Typst reuses the questions.
#import "pieces.typ": *

// Tells `render/pdf_assembly.py` where the body is, by a link that it then removes.
#let placed(name, body) = link("place:" + name, body)
#let empty(name, width, height, ..style) = placed(name, box(width: width, height: height, ..style))

// A scanner's marks and codes stay on the sheet even if it is printed on the other size of paper.
#let margin = (x: 19mm, y: 27mm)
#let mark = (x: 11mm, y: 22mm, size: 4.5mm)
#let code-size = 12mm
#let corners = ((left, top), (right, top), (right, bottom), (left, bottom))
#let inward(edge, by) = if edge in (left, top) { by } else { -by }
#let alignment-marks = for (side, end) in corners {
  place(side + end, dx: inward(side, mark.x), dy: inward(end, mark.y), square(size: mark.size, fill: black))
}

#let box-height = 10.5mm
#let tick-size = 4.4mm
#let tick-row = 7mm

// Its options are in as few rows as fit, and those of about one length.
#let tick-grid(options, room) = {
  let cell = tick-size + 5.5mm + calc.max(..options.map(x => x.width)) * text-size
  let rows = calc.ceil(options.len() / calc.max(1, calc.floor((room - 2mm) / cell)))
  let across = calc.ceil(options.len() / rows)
  (across: across, cell: calc.min(cell, room - 2mm), height: rows * tick-row + box-height - tick-row)
}

#let ticks(name, options, (across, cell, ..)) = grid(
  columns: (tick-size + 2mm, cell - tick-size - 2mm) * across, rows: tick-row, align: left + horizon,
  ..options.enumerate().map(((n, option)) => (
    empty(name + "." + str(n), tick-size, tick-size, stroke: 0.6pt), prose(option.caption),
  )).flatten(),
)

// In as few rows as fit, and those of about one length. A caption's column includes the gap before it.
#let answer-boxes((label, captions, widths, wide, columns, options, is-prose), text-width, tall) = {
  let (count, room) = (captions.len(), text-width + 4mm)
  let share = room / calc.max(1, columns) - 6mm - calc.max(..widths) * text-size
  let grids = options.map(x => if x.len() > 0 { tick-grid(x, calc.max(share, 22mm)) })
  let written = if is-prose { text-width - 4pt } else if wide { 115mm } else if columns > 2 { 22mm } else if count > 2 { 28mm } else { 38mm }
  let width = calc.max(..grids.map(x => if x == none { written } else { x.across * x.cell + 2mm }))
  let blank(n) = {
    let (name, grid) = (label + "." + str(n), grids.at(n))
    let height = if grid == none { tall } else { grid.height }
    block(width: width, height: height, stroke: 0.7pt, {
      place(top + left, empty(name, width, height))
      if grid != none { place(horizon + left, dx: 2.5mm, ticks(name, options.at(n), grid)) }
    })
  }
  let tracks(across) = range(across).map(first => {
    let longest = calc.max(0, ..range(first, count, step: across).map(i => widths.at(i)))
    (4mm + longest * text-size, width + 4pt)
  }).flatten()
  let choices = if columns > 0 { (columns,) } else { range(count).map(i => calc.ceil(count / (i + 1))) }
  let across = choices.find(across => across == choices.last() or tracks(across).sum() <= room)
  let height = calc.max(..grids.map(x => if x == none { tall } else { x.height }))
  block(
    breakable: count > across and calc.ceil(count / across) * (height + 2mm) > 180mm,
    above: 1mm, below: 0pt, width: 100%, inset: (left: -4mm),
    align(right, grid(
      columns: if tracks(across).sum() <= room { tracks(across) } else { (1fr, width + 4pt) * across },
      rows: height, row-gutter: 2mm, align: right + horizon,
      ..captions.enumerate().map(((n, caption)) => (prose(caption), blank(n))).flatten(),
    )),
  )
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

#let written-field(label, name) = grid(
  columns: (auto, 1fr), column-gutter: 2mm, align: horizon, strong(label),
  empty(name, 100%, box-height, stroke: 0.7pt),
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

// Every page has the marks, and room for the codes, where the first one says.
#let scanner-places = {
  for (n, (side, end)) in corners.enumerate() {
    place(side + end, dx: inward(side, mark.x - margin.x), dy: inward(end, mark.y - margin.y), empty("mark." + str(n), mark.size, mark.size))
  }
  for (n, (side, end)) in ((right, top), (left, bottom)).enumerate() {
    place(side + end, dy: inward(end, -2mm - code-size), empty("code." + str(n), code-size, code-size))
  }
}

#let has-cover(exam) = exam.cover.text != none or exam.cover.pages > 0

#let cover-heading(level, body) = align(center, block(
  above: 1.6em, below: 1.2em, text((20pt, 15pt).at(level - 1, default: 12pt), weight: "bold", body),
))

// What is above the first question. A cover has the name and id in its top margin, where the
// scanner finds them on the first page, however long the cover is.
#let front(exam, title) = {
  let (cover, is-named) = (exam.cover, exam.version == "" or exam.solved)
  let fields = grid(columns: (3fr, 2fr), column-gutter: 8mm, ..if is-named {
    (field("Name", exam.name), field("ID", exam.id))
  } else {
    (written-field("Name", "name"), written-field("ID", "id"))
  })
  if has-cover(exam) and not exam.measured {
    place(top, dy: -3mm - box-height, block(width: 100% - code-size - 6mm, height: box-height, align(horizon, fields)))
    for n in range(cover.pages) {
      place(top, dy: 1mm, empty("cover." + str(n), 100%, 100% - 2mm))
      colbreak()
    }
  }
  if cover.text == none {
    align(center)[#text(17pt, weight: "bold", title) \ #v(1mm) #exam.summary]
  } else {
    if exam.measured { return }
    if exam.header != "" { text(9pt, fill: faint, exam.header) }
    v(8mm)
    prose(cover.text, titled: cover-heading)
    v(5mm)
    align(center)[#strong(title) \ #exam.summary]
  }
  if not has-cover(exam) { v(3mm) + fields }
  if not exam.solved {
    v(3mm)
    block(exam.instructions.map(prose).join(parbreak()))
    v(1mm)
    score-table(exam.questions.map(q => q.points), exam.total)
  }
  if cover.text != none { colbreak() }
}

#let render(exam) = {
  let text-width = page-size(exam.paper).width - 38mm
  let title = exam.title + if exam.solved { ": solutions" }
  // Were the header itself to name the student, no two papers would have a style in common.
  let heading-text = state("heading", (none, none))  // for the first page, and for the others
  let is-paper = state("is-paper", true)  // likewise, between a paper and its solution
  show: house-style
  set document(title: exam.title)
  set page(
    ..page-size(exam.paper), ..if exam.measured { (height: auto) }, margin: margin, footer: page-number,
    header: context {
      let lines = heading-text.final().at(calc.min(here().page() - 1, 1))
      if lines != none { pad(right: 16mm, text(9pt, fill: faint, lines)) }
    },
    background: context if is-paper.final() {
      alignment-marks
      let last = query(<last-question>)
      if last.len() > 0 and here().page() > last.first().location().page() {
        place(top, pad(..margin, ruled-heading[Spare page for working. Write each answer in its own box.]))
      }
    },
  )
  is-paper.update(not exam.solved)
  let course = if exam.header != "" { exam.header }
  let owner = if exam.version == "" [#exam.name #h(2mm) ID #exam.id] else [Version #exam.version]
  heading-text.update((if not has-cover(exam) { course }, [#if course != none [#course \ ]#title #h(1fr) #owner]))

  if not exam.solved { scanner-places }
  front(exam, title)

  // To be measured, it is one endless page that tells how tall each thing is.
  let ruler(name) = if exam.measured { place(empty("end." + name, 1pt, 1pt)) }
  ruler("0")
  for q in exam.questions {
    if q.turns { colbreak(weak: true) }
    ruled-heading([#q.number. #q.title], beside: q.points + if q.points == "1" { " point" } else { " points" })
    block(sticky: true, breakable: is-long(q.statement), width: 100%, prose(q.statement))
    if q.figure != none { diagram(q.figure, text-width) }
    ruler(str(q.number))
    for part in q.parts {
      if part.turns { colbreak(weak: true) }
      part-heading(part.heading)
      if exam.solved { worked(part) } else {
        place(empty(part.boxes.label, text-width, 1pt))
        block(sticky: true, breakable: false, height: (part.working + 2) * 1mm, spacing: 0pt)
        if part.share > 0 { v(1fr * part.share) }
        answer-boxes(part.boxes, text-width, part.box * 1mm)
        ruler(part.boxes.label)
      }
    }
  }
  if exam.solved or exam.measured { return }

  if exam.formulas.len() > 0 {
    colbreak()
    ruled-heading[Formulas]
    for formula in exam.formulas { block(breakable: false, above: 1.2em, prose(formula)) }
  }

  // One spare page or two, so that printing on both sides parts the papers. A page that the
  // break skips can have no content, so the heading of each is in its background.
  [#metadata(none) <last-question>]
  pagebreak(to: "even")
  box()
}
