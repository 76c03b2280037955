import subprocess
import sys

from alembic.script import ScriptDirectory

from intan.resources import resource
from intan.results.panels import Chart
from intan_app.core.store.schema import REVISIONS
from intan_app.core.web.templating import environment


def test_the_web_process_loads_no_heavy_library():
    script = """
import sys
from intan.results.views import views_of
from intan.tasks import TASKS
from intan_app import serving
serving.create_site(), [views_of(task) for task in TASKS.values()]
print({"sklearn", "numba", "scipy", "pandas", "alembic", "PIL"} & set(sys.modules))
"""

    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_every_migration_is_listed_in_its_order():
    newest_first = ScriptDirectory(resource("migrations")).walk_revisions()

    assert tuple(script.revision for script in newest_first) == REVISIONS[::-1]


def test_only_files_that_carry_our_styles_mark_anything_safe():
    jinja = environment()

    unescaped = [
        name for name in jinja.list_templates() if "|safe" in jinja.loader.get_source(jinja, name)[0]
    ]

    assert unescaped == ["results/document.html", "results/report.html"]


def test_tags_in_a_charts_labels_are_escaped_but_our_own_templates_are_not():
    chart = Chart(
        title="", data=[{"text": ["<a href='x'>a\nb</a>"], "hovertemplate": "%{text}<extra></extra>"}]
    )

    assert chart.data == [
        {"text": ["&lt;a href='x'&gt;a<br>b&lt;/a&gt;"], "hovertemplate": "%{text}<extra></extra>"}
    ]
