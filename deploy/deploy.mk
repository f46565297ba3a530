# Packages and manifests, and their tests. docs/install.md describes them.

.PHONY: archive package release kubernetes test-deploy check-newest-libraries check-newest-servers

archive: build packages-archive ## The default: build, and pack a tarball that needs only glibc into build/archive/
	rm -rf build/archive
	$(call locked,release) deploy/assemble-archive $(dir $(EXPORTER)) build/archive

package: build packages-package ## Build the Debian package into build/package/
	rm -rf build/package
	mkdir -p build/package/source
	cp -r deploy/debian build/package/source/
	$(call locked,release) env --chdir=build/package/source MAKEFLAGS= TCID_BUILD="$(abspath $(dir $(EXPORTER)))" \
		dpkg-buildpackage --build=binary --no-sign --no-pre-clean >build/package/log 2>&1 \
		|| { cat build/package/log; exit 1; }
	@ls build/package/*.deb

release: archive package ## Put both into build/dist/, with their checksums
	rm -rf build/dist
	mkdir build/dist
	cp build/archive/*.tar.gz build/package/*.deb build/dist/
	cd build/dist && sha256sum -- *.tar.gz *.deb >sha256sums.txt

kubernetes: ## Assemble build/kubernetes/, with the rules and dashboards; takes UPLOADS=yes and EXTERNAL_URL=URL
	rm -rf build/kubernetes
	deploy/assemble-kubernetes $(if $(UPLOADS),--uploads) $(if $(NAMESPACE),--namespace='$(NAMESPACE)') \
	  --external-url='$(EXTERNAL_URL)' build/kubernetes

# Debian 12 has no current validators. Without micromamba, a test whose validator is not on PATH reports a skip.
CONDA_CREATE := micromamba create --yes --quiet --channel conda-forge --prefix
VALIDATORS := build/conda/validators

$(VALIDATORS)/bin/kube-apiserver:
	$(CONDA_CREATE) "$(abspath $(VALIDATORS))" actionlint docker-compose etcd kubernetes-client kubernetes-server

test-deploy: release packages-test packages-deploy $(SERVERS) \
		$(if $(shell command -v micromamba),$(VALIDATORS)/bin/kube-apiserver)
	PATH="$(abspath $(VALIDATORS))/bin:$$PATH" TCID_EXPORTER=$(EXPORTER) $(PYTEST) tests/deploy

check: test-deploy

# With only the dependencies that Debian cannot meet, so that no second OpenSSL or libcurl hides the system's.
NEWEST := $(abspath build/conda/libraries)

check-newest-libraries: packages-build packages-test $(SERVERS) ## Test with the newest from conda-forge
	rm -rf "$(NEWEST)"
	$(CONDA_CREATE) "$(NEWEST)" --no-deps cpp-httplib prometheus-cpp libstdcxx zstd
	cmake --preset dev -B build/newest --fresh --log-level=WARNING -DCMAKE_UNITY_BUILD=ON -DCMAKE_PREFIX_PATH="$(NEWEST)"
	cmake --build build/newest --parallel $(JOBS)
	ctest --test-dir build/newest --output-on-failure --no-tests=error
	TCID_EXPORTER=build/newest/tcid_exporter $(PYTEST) -m asan

# The demo's test reads Prometheus's web pages, which this build lacks.
check-newest-servers: build packages-test ## Test with Prometheus 3 and the other servers of Debian unstable
	for server in $(notdir $(SERVERS)); do scripts/unpack-server $$server build/unstable unstable || exit; done
	TCID_TOOLS=build/unstable/bin TCID_EXPORTER=$(EXPORTER) $(PYTEST) --ignore=tests/e2e/manual/test_demo.py
