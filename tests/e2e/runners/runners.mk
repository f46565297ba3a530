# The test runners that confirm and bisect are tested against.

JS_RUNNERS := tests/e2e/runners/js/node_modules/.package-lock.json

$(JS_RUNNERS): tests/e2e/runners/js/package-lock.json | packages-node
	cd tests/e2e/runners/js && npm ci --loglevel=error

test-e2e: packages-runners $(JS_RUNNERS)
