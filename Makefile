# Needs only Python 3.11+ and make. uv is fetched into .tools/ unless it is already installed.
PYTHON ?= python3
UV := $(or $(shell command -v uv 2>/dev/null),.tools/bin/uv)
RUN := $(UV) run --frozen
PYTEST := $(RUN) --group test pytest -n auto --dist worksteal
# The server and the tests start many processes, each of which would compile the source anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-slow check bench messages

run: $(UV)
	$(RUN) intan serve $(ARGS)

test: $(UV)
	$(PYTEST) -m "not slow" $(ARGS)

test-slow: $(UV)
	$(PYTEST) -m slow $(ARGS)

check: $(UV)
	$(UV) lock --check
	$(RUN) --group check ruff check
	$(RUN) --group check ruff format --check
	$(RUN) --group check mypy
	$(RUN) --group check lint-imports

bench: $(UV)
	$(RUN) --group test --group bench python -m benchmarks $(ARGS)

messages: $(UV)
	$(RUN) pybabel -q extract --no-default-keywords -k phrase:1c,2 -k counted:1c,2,3 \
		--no-location --sort-output --no-wrap --omit-header -o locales/phrases.pot algorithms app worker
	$(RUN) pybabel -q extract -F pyproject.toml --no-location --sort-output --no-wrap -o .venv/messages.pot .
	for po in locales/*.po; do \
		$(RUN) pybabel update -i .venv/messages.pot -o $$po -l $$(basename $$po .po) \
			--no-wrap --no-fuzzy-matching --ignore-obsolete --ignore-pot-creation-date; \
	done

# Debian's Python has no ensurepip, so a system pip is the second way in.
.tools/bin/uv:
	$(PYTHON) -m venv .tools && .tools/bin/python -m pip install --quiet uv \
		|| $(PYTHON) -m pip install --quiet --upgrade --target .tools uv
