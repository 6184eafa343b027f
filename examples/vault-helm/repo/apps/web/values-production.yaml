databasePassword: <path:secret/data/apps/web#database-password>
