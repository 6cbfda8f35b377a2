<?xml version="1.0" encoding="UTF-8"?>
{% macro field(label, entry) %}<qtimetadatafield><fieldlabel>{{ label }}</fieldlabel><fieldentry>{{ entry }}</fieldentry></qtimetadatafield>{% endmacro %}
{% macro material(text, type) %}<material><mattext texttype="text/{{ type }}">{{ text }}</mattext></material>{% endmacro %}
<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
<assessment ident="{{ name }}" title="{{ settings.title }}">
<section ident="root_section">
{% for group in groups %}
{% set points, first = worth[loop.index0] | decimal, group[0].item %}
<section ident="{{ name }}_{{ first.number }}" title="{{ first.number }}. {{ first.record.title }}">
<selection_ordering><selection><selection_number>1</selection_number><selection_extension><points_per_item>{{ points }}</points_per_item></selection_extension></selection></selection_ordering>
{% for item, text, bounds, lists in group %}
<item ident="{{ item.tag }}" title="{{ item.number }}. {{ item.record.title }}">
<itemmetadata><qtimetadata>{{ field("question_type", ("numerical" if bounds else "multiple_dropdowns" if lists else "essay") ~ "_question") }}{{ field("points_possible", points) }}</qtimetadata></itemmetadata>
<presentation>
{{ material(text, "html") }}
{% for blank, gap in lists.items() %}
{% set base = 100 * loop.index %}
<response_lid ident="response_{{ blank }}" rcardinality="Single">{{ material(blank, "plain") }}<render_choice>
{% for option in gap.options %}
<response_label ident="{{ base + loop.index }}">{{ material(option.shown, "plain") }}</response_label>
{% endfor %}
</render_choice></response_lid>
{% else %}
<response_str ident="response1" rcardinality="Single"><render_fib{{ ' fibtype="Decimal"' | safe if bounds }}><response_label ident="answer1"/></render_fib></response_str>
{% endfor %}
</presentation>
<resprocessing>
<outcomes><decvar maxvalue="100" minvalue="0" varname="SCORE" vartype="Decimal"/></outcomes>
<respcondition continue="Yes"><conditionvar><other/></conditionvar><displayfeedback feedbacktype="Response" linkrefid="general_fb"/></respcondition>
{% if bounds %}
<respcondition continue="No"><conditionvar><vargte respident="response1">{{ bounds[0] | decimal }}</vargte><varlte respident="response1">{{ bounds[1] | decimal }}</varlte></conditionvar><setvar action="Set" varname="SCORE">100</setvar></respcondition>
{% endif %}
{% for blank, gap in lists.items() %}
<respcondition><conditionvar><varequal respident="response_{{ blank }}">{{ 100 * loop.index + 1 + (gap.options | map(attribute="is_right") | list).index(true) }}</varequal></conditionvar><setvar action="Add" varname="SCORE">{{ "%.2f" | format(100 / loop.length) }}</setvar></respcondition>
{% endfor %}
</resprocessing>
<itemfeedback ident="general_fb"><flow_mat>{{ material(item.solution(), "html") }}</flow_mat></itemfeedback>
</item>
{% endfor %}
</section>
{% endfor %}
</section>
</assessment>
</questestinterop>
