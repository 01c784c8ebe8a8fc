define i8 @f() {
entry:
  %shuf = shufflevector <3 x i8> splat (i8 1), <3 x i8> poison, <3 x i32> <i32 1, i32 2, i32 poison>
  %add = add <3 x i8> splat (i8 1), %shuf
  %shuf2 = shufflevector <3 x i8> %add, <3 x i8> poison, <3 x i32> <i32 1, i32 poison, i32 poison>
  %add2 = add <3 x i8> %add, %shuf2
  %ext = extractelement <3 x i8> %add2, i8 0
  ret i8 %ext
}
