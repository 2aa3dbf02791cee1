# Every target sets up the virtual environment first. The work itself is in tasks.py.
PYTHON ?= python3
INVOKE = .venv/bin/invoke
TASKS = demo test test-semantic test-hosts lint docs bench fuzz start checkpoint finish verify nightly

.PHONY: $(TASKS)

$(TASKS): .venv/.ready
	@$(INVOKE) $@

.venv/.ready: pyproject.toml
	$(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --quiet --editable ".[dev]"
	@touch $@
