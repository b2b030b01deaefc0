replay.reportsUsed = true;
