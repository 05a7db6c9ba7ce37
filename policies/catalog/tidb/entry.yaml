statuses: [Backup, Restore]
