# Puts each paragraph of the second file that expects an error into the open kernel that the first file ends with.
BEGIN { RS = "" }
NR == FNR { opening = $0; next }
/expected-error/ { print opening "\n" $0 "\ndg.yield }\n// -----" }
