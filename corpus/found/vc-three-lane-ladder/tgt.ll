source_filename = "<stdin>"

define i8 @f() {
entry:
  %ext = call i8 @llvm.vector.reduce.add.v3i8(<3 x i8> splat (i8 1))
  ret i8 %ext
}

declare i8 @llvm.vector.reduce.add.v3i8(<3 x i8>) nocallback nofree nosync nounwind speculatable willreturn memory(none)
