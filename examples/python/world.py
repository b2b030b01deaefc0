"""A bouncing ball that a "kick" input sends upwards, at 60 ticks a second."""

import json
import sys
from typing import Any

for line in sys.stdin:
    request = json.loads(line)
    if request["op"] == "start":
        origin, ticks, kicks = request["origin_ns"], 0, list[int]()
        ball = {"y": 1.0 + request["seed"] % 9, "vy": 0.0}
        reply: dict[str, Any] = {"protocol": 1, "rate": "60"}
    elif request["op"] == "frame":
        kicks += [((i["at_ns"] - origin) * 60 + 59) // 10**9 for i in request["inputs"]]
        reply = {"ticks": []}
        while (ticks + 1) * 10**9 // 60 <= request["now_ns"] - origin:
            vy = ball["vy"] - 9.8 / 60 + 5 * kicks.count(ticks)
            y = ball["y"] + vy / 60
            ball = {"y": abs(y), "vy": -0.8 * vy if y < 0 else vy}
            ticks += 1
            reply["ticks"].append({"state": ball})
    else:
        reply = {"state": ball}
    print("@replay", json.dumps(reply), flush=True)
