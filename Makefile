# Every target sets up the virtual environment first. The work itself is in tasks.py.
PYTHON ?= python3
INVOKE = .venv/bin/invoke

.PHONY: demo test test-hosts lint docs bench fuzz start checkpoint finish verify nightly

demo test test-hosts lint docs bench fuzz start checkpoint finish verify nightly: .venv/.ready
	@$(INVOKE) $@

.venv/.ready: pyproject.toml
	$(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --quiet --editable ".[dev]"
	@touch $@
