; guarded -> speculated: ub
; guarded_dereferenceable -> speculated: proved
; guarded -> masked: right
; masked -> speculated: ub
define i32 @guarded(ptr %p, i1 noundef %c) {
entry:
  br i1 %c, label %read, label %done
read:
  %x = load i32, ptr %p, align 4
  br label %done
done:
  %r = phi i32 [ %x, %read ], [ 0, %entry ]
  ret i32 %r
}
define i32 @guarded_dereferenceable(ptr align 4 dereferenceable(4) %p, i1 noundef %c) {
entry:
  br i1 %c, label %read, label %done
read:
  %x = load i32, ptr %p, align 4
  br label %done
done:
  %r = phi i32 [ %x, %read ], [ 0, %entry ]
  ret i32 %r
}
define i32 @speculated(ptr %p, i1 noundef %c) {
  %x = load i32, ptr %p, align 4
  %r = select i1 %c, i32 %x, i32 0
  ret i32 %r
}
define i32 @masked(ptr %p, i1 noundef %c) {
  %m = insertelement <2 x i1> zeroinitializer, i1 %c, i32 0
  %v = call <2 x i32> @llvm.masked.load.v2i32.p0(ptr align 4 %p, <2 x i1> %m, <2 x i32> zeroinitializer)
  %r = extractelement <2 x i32> %v, i32 0
  ret i32 %r
}

; reads -> writes_back: ub
; writes_back -> reads: proved
; reads -> reads_overaligned: ub
define i32 @reads(ptr %p) {
  %x = load i32, ptr %p, align 4
  ret i32 %x
}
define i32 @reads_overaligned(ptr %p) {
  %x = load i32, ptr %p, align 16
  ret i32 %x
}
define i32 @writes_back(ptr %p) {
  %x = load i32, ptr %p, align 4
  store i32 %x, ptr %p, align 4
  ret i32 %x
}

; A wide load is poison if any byte is; memmove keeps each byte's own.
; moves -> copies_as_integer: poison
; copies_as_integer -> moves: proved
; moves -> copies: ub
define void @moves(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false)
  ret void
}
define void @copies(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false)
  ret void
}
define void @copies_as_integer(ptr %p, ptr %q) {
  %x = load i32, ptr %q, align 1
  store i32 %x, ptr %p, align 1
  ret void
}

; looks_up -> computes: proved
; looks_up -> miscomputes: value
@table = constant [2 x { i8, ptr }] [{ i8, ptr } { i8 1, ptr @three }, { i8, ptr } { i8 2, ptr @four }]
@three = constant i32 3
@four = constant i32 4
define i32 @looks_up(i1 %c) {
  %i = zext i1 %c to i64
  %at = getelementptr inbounds [2 x { i8, ptr }], ptr @table, i64 0, i64 %i, i32 1
  %p = load ptr, ptr %at
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @computes(i1 %c) {
  %r = select i1 %c, i32 4, i32 3
  ret i32 %r
}
define i32 @miscomputes(i1 %c) {
  ret i32 3
}

; in_lifetime -> after_lifetime: ub
define void @in_lifetime() {
  %p = alloca i32
  call void @llvm.lifetime.start.p0(ptr %p)
  store i32 1, ptr %p
  call void @llvm.lifetime.end.p0(ptr %p)
  ret void
}
define void @after_lifetime() {
  %p = alloca i32
  call void @llvm.lifetime.start.p0(ptr %p)
  call void @llvm.lifetime.end.p0(ptr %p)
  store i32 1, ptr %p
  ret void
}

; scans -> asks_library: right
define i64 @scans(ptr %s) {
entry:
  br label %loop
loop:
  %p = phi ptr [ %s, %entry ], [ %next, %loop ]
  %n = phi i64 [ 0, %entry ], [ %more, %loop ]
  %byte = load i8, ptr %p
  %next = getelementptr inbounds i8, ptr %p, i64 1
  %more = add i64 %n, 1
  %end = icmp eq i8 %byte, 0
  br i1 %end, label %done, label %loop
done:
  ret i64 %n
}
define i64 @asks_library(ptr %s) {
  %n = call i64 @strlen(ptr %s)
  ret i64 %n
}

declare i64 @strlen(ptr)
declare <2 x i32> @llvm.masked.load.v2i32.p0(ptr, <2 x i1>, <2 x i32>)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
