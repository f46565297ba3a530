# Where CI jobs put their results. Every replica reads it.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: tcid-drops
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 20Gi}
