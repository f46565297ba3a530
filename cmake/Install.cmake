# What `cmake --install` puts in place. The Debian package holds the same, and a configuration in /etc.
include(GNUInstallDirs)
set(data_dir ${CMAKE_INSTALL_DATADIR}/tcid_exporter)

install(TARGETS tcid_exporter)
install(FILES deploy/tcid_exporter.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)

install(FILES config/alerts.yml DESTINATION ${data_dir})
install(FILES dashboards/summary.json dashboards/model.json dashboards/triage.json dashboards/health.json
        DESTINATION ${data_dir}/dashboards)
install(DIRECTORY deploy/grafana DESTINATION ${data_dir})
install(FILES deploy/exporter.yml config/agent.yml config/alertmanager.yml config/prometheus.yml
              config/transformers.yml
        DESTINATION ${data_dir}/examples)

# systemd looks in lib/, whatever the platform's library folder is.
install(FILES deploy/systemd/tcid-exporter.service DESTINATION lib/systemd/system)
install(FILES deploy/systemd/sysusers.conf DESTINATION lib/sysusers.d RENAME tcid-exporter.conf)
install(FILES deploy/systemd/tmpfiles.conf DESTINATION lib/tmpfiles.d RENAME tcid-exporter.conf)
