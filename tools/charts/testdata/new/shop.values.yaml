image: shop:2
