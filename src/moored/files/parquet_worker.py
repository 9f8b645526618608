"""A script that reads Parquet from its input, and pickles the size and records of each batch."""

import io
import pickle
import sys

if __name__ == "__main__":
    from arro3.io import read_parquet

    for batch in read_parquet(io.BytesIO(sys.stdin.buffer.read())):
        pickle.dump((batch.nbytes, batch.to_struct_array().to_pylist()), sys.stdout.buffer)
