"""Stands in for a training job in the manual's loop. Its first long step runs out of memory."""

curriculum = [(8192, 50)] * 3 + [(65536, 50)] * 3
failures = [MemoryError()]


def relaunch(layout, why):
    print(why)


def train(layout, seq, steps):
    if seq > 8192 and failures:
        raise failures.pop()
    print("trained", seq)
    return 30 if seq == 8192 else 60
