source_filename = "<stdin>"

define void @f(i16 %x, ptr %p, ptr %p2) {
loop.lver.check:
  %0 = icmp slt i16 %x, 1
  br i1 %0, label %loop.ph.lver.orig, label %loop.ph

loop.ph.lver.orig:
  br label %loop.lver.orig

loop.lver.orig:
  %iv.lver.orig = phi i16 [ %iv.next.lver.orig, %loop.lver.orig ], [ 0, %loop.ph.lver.orig ]
  %iv.next.lver.orig = add i16 %iv.lver.orig, 1
  %gep.lver.orig = getelementptr i16, ptr %p, i16 %iv.lver.orig
  %gep2.lver.orig = getelementptr i8, ptr %gep.lver.orig, i16 1
  store i8 0, ptr %gep2.lver.orig, align 1
  %ld.lver.orig = load i16, ptr %gep.lver.orig, align 2
  store i16 %ld.lver.orig, ptr %p2, align 2
  %gep3.lver.orig = getelementptr i16, ptr %p, i16 %iv.next.lver.orig
  store i16 0, ptr %gep3.lver.orig, align 2
  %cmp.lver.orig = icmp eq i16 %iv.next.lver.orig, %x
  br i1 %cmp.lver.orig, label %exit.loopexit, label %loop.lver.orig

loop.ph:
  %load_initial = load i16, ptr %p, align 2
  br label %loop

loop:
  %store_forwarded = phi i16 [ %load_initial, %loop.ph ], [ 0, %loop ]
  %iv = phi i16 [ %iv.next, %loop ], [ 0, %loop.ph ]
  %iv.next = add i16 %iv, 1
  %gep = getelementptr i16, ptr %p, i16 %iv
  %gep2 = getelementptr i8, ptr %gep, i16 1
  store i8 0, ptr %gep2, align 1
  %ld = load i16, ptr %gep, align 2
  store i16 %store_forwarded, ptr %p2, align 2
  %gep3 = getelementptr i16, ptr %p, i16 %iv.next
  store i16 0, ptr %gep3, align 2
  %cmp = icmp eq i16 %iv.next, %x
  br i1 %cmp, label %exit.loopexit1, label %loop

exit.loopexit:
  br label %exit

exit.loopexit1:
  br label %exit

exit:
  ret void
}

declare { i16, i1 } @llvm.umul.with.overflow.i16(i16, i16) nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
