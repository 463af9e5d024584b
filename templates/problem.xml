{%- macro source(program) -%}
<source path="{{ program.path }}" type="{{ program.kind }}"/>
{%- endmacro -%}
<?xml version="1.0" encoding="utf-8" standalone="no"?>
<problem short-name="{{ problem.short_name() }}">
    <names>
        <name language="english" value="{{ problem.title }}"/>
    </names>
    <statements>
        <statement charset="UTF-8" language="english" path="statements/english/problem.tex" type="application/x-tex"/>
    </statements>
    <judging input-file="" output-file=""
        {%- if problem.passes > 1 %} run-count="{{ problem.passes }}"{% endif %}
        {%- if gives_percent %} treat-points-from-checker-as-percent="true"{% endif %}>
        <testset name="tests">
            <time-limit>{{ problem.limits.time.as_millis() }}</time-limit>
            <memory-limit>{{ memory_bytes }}</memory-limit>
            <test-count>{{ tests.len() }}</test-count>
            <input-path-pattern>tests/%0{{ digits }}d</input-path-pattern>
            <answer-path-pattern>tests/%0{{ digits }}d.a</answer-path-pattern>
            <tests>
                {%- for test in tests %}
                <test method="manual" description="{{ test.description }}"
                    {%- if test.is_sample %} sample="true"{% endif %}
                    {%- if let Some(group) = test.group %} group="{{ group }}"{% endif %}
                    {%- if let Some(points) = test.points %} points="{{ points }}"{% endif %}/>
                {%- endfor %}
            </tests>
            {%- if !problem.scoring.subtasks().is_empty() %}
            <groups>
                {%- for subtask in problem.scoring.subtasks() %}
                <group name="{{ subtask.number }}" points="{{ subtask.points }}" points-policy="complete-group" feedback-policy="icpc"/>
                {%- endfor %}
            </groups>
            {%- endif %}
        </testset>
    </judging>
    <files>
        <executables>
            <executable>{% call source(interactor) %}{% endcall %}</executable>
            <executable>{% call source(checker) %}{% endcall %}</executable>
            <executable>{% call source(validator) %}{% endcall %}</executable>
        </executables>
    </files>
    <assets>
        <interactor>
            {% call source(interactor) %}{% endcall %}
            {%- if problem.passes > 1 %}
            <runs><run>1</run><run>2</run></runs>
            {%- endif %}
        </interactor>
        <checker type="testlib">{% call source(checker) %}{% endcall %}</checker>
        <validators>
            <validator>{% call source(validator) %}{% endcall %}</validator>
        </validators>
        <solutions>
            {%- for (tag, solution) in solutions %}
            <solution tag="{{ tag }}">{% call source(solution) %}{% endcall %}</solution>
            {%- endfor %}
        </solutions>
    </assets>
</problem>
