#!/bin/bash
# Exports a tiled world as a Slurm job array: sbatch configs/big.sbatch [CONFIG [OPTION...]]
# Submit it from a folder that all nodes see. After a timeout, submit it again and it goes on.
#SBATCH --job-name=tarn
#SBATCH --array=0-15
#SBATCH --cpus-per-task=8
#SBATCH --mem=4G
#SBATCH --time=00:30:00
#SBATCH --output=tarn-%A-%a.log

exec tarn export "${1:-configs/big.yaml}" --shard auto --resume --cache tarn-cache --memory 3G "${@:2}"
