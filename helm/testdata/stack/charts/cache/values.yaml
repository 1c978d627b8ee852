service: {port: 6379}
