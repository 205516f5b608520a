;--- gen
echo 'declare void @made()'
;--- made.ll
